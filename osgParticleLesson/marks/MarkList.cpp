#include "marks/MarkList.h"

#include <osg/BoundingBox>

#include <numeric>
#include <utility>

namespace osgParticleLesson {
namespace {

bool isOlder(const Mark& one, const Mark& other) { return one.birth < other.birth; }

} // namespace

std::size_t MarkList::countUpTo(double time) const {
    const auto isBorn = [&](const Mark& each) { return each.birth <= time + Mark::rounding; };
    if (_marks.empty() || isBorn(_marks.back())) return size();
    return static_cast<std::size_t>(std::partition_point(_marks.begin(), _marks.end(), isBorn) - _marks.begin());
}

float* MarkList::add(const Mark& mark) {
    noteChange(size());
    _rows.resize(_rows.size() + _code->rowSize());
    _marks.push_back(mark);
    return _rows.data() + _rows.size() - _code->rowSize();
}

void MarkList::addAll(const MarkList& other) {
    noteChange(size());
    _rows.insert(_rows.end(), other._rows.begin(), other._rows.end());
    _marks.insert(_marks.end(), other._marks.begin(), other._marks.end());
}

void MarkList::move(std::size_t from, std::size_t to) {
    if (from == to) return;
    _marks[to] = _marks[from];
    std::copy_n(row(from), _code->rowSize(), _rows.data() + to * _code->rowSize());
}

void MarkList::resize(std::size_t count) {
    _marks.resize(count);
    _rows.resize(count * _code->rowSize());
    _firstHolder = std::min({_firstHolder, _firstChanged, count});
}

/// A step's marks are born within a step of it, so only the list's end is searched.
void MarkList::removeSteps(std::int64_t first, std::int64_t last) {
    removeIf(countUpTo(static_cast<double>(first - 3 - _compiled->prewarmSteps) * _compiled->step),
             [&](const Mark& each) { return each.step >= first && each.step <= last; });
}

void MarkList::shiftTimes(double seconds) {
    for (Mark& each : _marks) each.birth += seconds;
    noteChange(0);
}

void MarkList::evictOldest(double fadeStart) {
    Mark& mark = _marks[_firstHolder];
    mark.fadesAt = std::min(mark.fadesAt, static_cast<float>(fadeStart - mark.birth));
    Piece& piece = _pieces[_firstHolder++ / pieceSize];
    piece.firstEnd = std::min(piece.firstEnd, mark.end());
    if (_firstHolder % pieceSize == 0) piece = fitPiece(_firstHolder - pieceSize);
}

void MarkList::sortFrom(std::size_t first) {
    std::vector<std::size_t> order(size() - first);
    std::iota(order.begin(), order.end(), 0);
    const std::vector<Mark> marks(_marks.begin() + static_cast<std::ptrdiff_t>(first), _marks.end());
    const std::vector<float> rows(row(first), row(size()));
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t one, std::size_t other) { return isOlder(marks[one], marks[other]); });
    const std::size_t words = _code->rowSize();
    for (std::size_t index = 0; index < order.size(); ++index) {
        _marks[first + index] = marks[order[index]];
        std::copy_n(rows.data() + order[index] * words, words, _rows.data() + (first + index) * words);
    }
    noteChange(first);
    _firstHolder = std::min(_firstHolder, first);
}

MarkList::Piece MarkList::fitPiece(std::size_t first) const {
    const std::size_t end = std::min(first + pieceSize + (isRibbon() ? 1 : 0), size());
    Piece piece{{}, never, -never};
    osg::BoundingBoxd box;
    const osg::Vec3d& start = _marks[first].position;
    const osg::Vec3d chord =
        (_marks[end - 1].position - start) / static_cast<double>(std::max<std::size_t>(end - 1 - first, 1));
    double link = 0.0;
    double bend = 0.0;
    for (std::size_t index = first; index < end; ++index) {
        const Mark& mark = _marks[index];
        box.expandBy(mark.position);
        piece.firstEnd = std::min(piece.firstEnd, mark.end());
        piece.lastEnd = std::max(piece.lastEnd, mark.end());
        piece.largestRadius = std::max(piece.largestRadius, mark.radius);
        if (index == first || !isRibbon()) continue;
        link = std::max(link, (mark.position - _marks[index - 1].position).length2());
        bend = std::max(bend, (mark.position - start - chord * static_cast<double>(index - first)).length2());
    }

    // A ribbon's mitre reaches up to twice its half width.
    piece.sphere.set(box.center(), box.radius() + (isRibbon() ? 2.0 : 1.0) * piece.largestRadius);
    piece.longestLink = static_cast<float>(std::sqrt(link));
    piece.bend = static_cast<float>(std::sqrt(bend));
    return piece;
}

void MarkList::settle() {
    if (_firstChanged > size()) return;
    const auto changed = _marks.begin() + static_cast<std::ptrdiff_t>(std::max<std::size_t>(_firstChanged, 1) - 1);
    if (!std::is_sorted(changed, _marks.end(), isOlder)) {
        const Mark& oldest = *std::min_element(changed, _marks.end(), isOlder);
        sortFrom(static_cast<std::size_t>(std::upper_bound(_marks.begin(), changed, oldest, isOlder) - _marks.begin()));
    }
    _pieces.resize((size() + pieceSize - 1) / pieceSize);
    const std::size_t first = std::exchange(_firstChanged, std::numeric_limits<std::size_t>::max());
    for (std::size_t piece = (std::max<std::size_t>(first, 1) - 1) / pieceSize; piece < _pieces.size(); ++piece)
        _pieces[piece] = fitPiece(piece * pieceSize);

    // The store evicts only between frames, and a long advance must not outgrow the room meanwhile.
    if (const std::size_t room = _code->emitter.marking->room; size() > 4 * room + pieceSize)
        dropPieces((size() - 2 * room) / pieceSize);
}

/// Whole pieces go, so that a ribbon is decimated at the same points as before.
void MarkList::dropPieces(std::size_t count) {
    const std::size_t marks = std::min(count * pieceSize, size());
    _rows.erase(_rows.begin(), _rows.begin() + static_cast<std::ptrdiff_t>(marks * _code->rowSize()));
    _marks.erase(_marks.begin(), _marks.begin() + static_cast<std::ptrdiff_t>(marks));
    _pieces.erase(_pieces.begin(), _pieces.begin() + static_cast<std::ptrdiff_t>(count));
    _firstHolder -= std::min(_firstHolder, marks);
}

void MarkList::expire(double time, double forgetsUpTo) {
    while (_firstHolder < size() && _marks[_firstHolder].end() <= time) ++_firstHolder;
    const auto gone = static_cast<std::size_t>(
        std::find_if(_pieces.begin(), _pieces.end(), [&](const Piece& each) { return each.lastEnd > forgetsUpTo; }) -
        _pieces.begin());
    if (gone > 0 && 8 * gone >= _pieces.size()) dropPieces(gone);
}

} // namespace osgParticleLesson
