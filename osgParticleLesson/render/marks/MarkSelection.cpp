#include "render/marks/MarkSelection.h"

#include "base/Affine.h"

namespace osgParticleLesson {
namespace {

/// A mark whose radius is less than this many pixels covers under 1/255 of one.
constexpr double leastMarkRadius = 0.035;

/// A ribbon's points are left out while its links are shorter than this many pixels, and it moves by less than that
/// many.
constexpr double longestLinkPixels = 48.0;
constexpr double mostBendPixels = 0.25;

/// A power of two: the stride between the points that a piece keeps.
std::size_t findStride(const MarkList::Piece& piece, double pixel) {
    std::size_t stride = MarkList::pieceSize;
    while (stride > 1 && (piece.longestLink * static_cast<double>(stride) > longestLinkPixels * pixel ||
                          piece.bend * static_cast<double>(stride) > mostBendPixels * pixel * MarkList::pieceSize))
        stride /= 2;
    return stride;
}

} // namespace

MarkVantage::MarkVantage(const osg::Matrixd& toView, const osg::Matrixd& projection, double rows, double detail,
                         bool culls)
    : worldToView(toView), eye(osg::Matrixd::inverse(toView).getTrans()), _detail(detail) {
    const osg::Matrixd toClip = toView * projection;
    const auto column = [&](int index) {
        return osg::Vec4d(toClip(0, index), toClip(1, index), toClip(2, index), toClip(3, index));
    };
    for (int side = 0; side < 4; ++side) {
        _sides.at(side).set(culls ? column(3) + column(side / 2) * (side % 2 == 0 ? 1.0 : -1.0)
                                  : osg::Vec4d(0.0, 0.0, 0.0, 1.0));
        if (culls) _sides.at(side).makeUnitLength();
    }
    const double pixel = 2.0 / (std::abs(projection(1, 1)) * rows);
    if (!isPerspectiveProjection(projection)) _pixelAtEye = pixel / xScaleOf(toView);
    else _pixelGrowth = pixel;
}

void MarkSelection::add(const MarkList& list, double time, double hostTime, const MarkVantage& vantage) {
    if (list.isRibbon()) return addPoints(list, time, vantage);
    const std::size_t born = list.countUpTo(time);
    for (std::size_t first = 0; first < born; first += MarkList::pieceSize) {
        const MarkList::Piece& piece = list.pieces()[first / MarkList::pieceSize];
        if (piece.lastEnd <= time || !vantage.sees(piece.sphere.center(), piece.sphere.radius())) continue;
        const double least = leastMarkRadius * vantage.pixelAt(0.0);
        const double growth = leastMarkRadius * vantage.pixelAt(1.0) - least;
        for (std::size_t index = first; index < std::min(first + MarkList::pieceSize, born); ++index) {
            const Mark& mark = list[index];
            const double spare = mark.radius - least;
            if (time >= mark.end() || !vantage.sees(mark.position, mark.radius) || spare < 0.0 ||
                spare * spare < growth * growth * (mark.position - vantage.eye).length2())
                continue;
            marks.emplace_back(list, index, time);
            births.push_back(hostTime - (time - mark.birth));
        }
    }
}

void MarkSelection::addPoints(const MarkList& list, double time, const MarkVantage& vantage) {
    const double longestLink =
        list.code().emitter.look.longestLink > 0.0 ? list.code().emitter.look.longestLink : never;
    const std::size_t born = list.countUpTo(time);
    const auto isLink = [&](std::size_t from, std::size_t to) {
        return (list[to].position - list[from].position).length2() <= longestLink * longestLink;
    };
    const auto isPlainLink = [&](std::size_t from) {
        return from + 1 < born && time < list[from].end() && time < list[from + 1].end() && isLink(from, from + 1);
    };

    // The last living point so far, kept or not. A point that has died is passed over.
    constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
    std::size_t previous = none;
    const auto keep = [&](std::size_t index, bool isJoined) {
        if (isJoined) marks.back().joinsNext = true;
        marks.emplace_back(list, index, time);
    };
    for (std::size_t first = 0; first < born; first += MarkList::pieceSize) {
        const MarkList::Piece& piece = list.pieces()[first / MarkList::pieceSize];
        if (piece.lastEnd <= time) continue;
        const double pixel = vantage.pixelAt((piece.sphere.center() - vantage.eye).length() - piece.sphere.radius());
        if (!vantage.sees(piece.sphere.center(), piece.sphere.radius()) ||
            piece.largestRadius < leastMarkRadius * leastMarkRadius * pixel) {
            if (previous != none && time < list[first].end() && isLink(previous, first)) keep(first, true);
            previous = none;
            continue;
        }
        const std::size_t stride = findStride(piece, pixel);
        const std::size_t end = std::min(first + MarkList::pieceSize, born);
        if (piece.firstEnd > time && piece.longestLink <= longestLink) {
            keep(first, previous != none && isLink(previous, first));
            for (std::size_t index = first + stride; index < end; index += stride) keep(index, true);
            if (end == born && (end - 1 - first) % stride != 0) keep(end - 1, true);
            previous = end - 1;
            continue;
        }
        for (std::size_t index = first; index < end; ++index) {
            if (time >= list[index].end()) continue;
            const bool isJoined = previous != none && isLink(previous, index);
            if (!isJoined || index % stride == 0 || !isPlainLink(index)) keep(index, isJoined);
            previous = index;
        }
    }
}

} // namespace osgParticleLesson
