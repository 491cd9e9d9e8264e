#include "light/InstanceLight.h"

#include "light/WorldPlaces.h"

namespace osgParticleLesson {
namespace {

using LampCode =
    ShownCode<drawn::Color, drawn::Color + 1, drawn::Color + 2, drawn::Color + 3, drawn::Size, drawn::Aspect>;

struct Flame {
    osg::Vec3f place;
    float radius;
    osg::Vec3f light;
};

/// One instance, while its flames are read.
struct Reading {
    WorldPlaces places;
    float weight = 0.0F; ///< The emitter's power, times its sprite's mean alpha and the particles that each stands for.
    LightSum sum{};
};

/// Whether one lamp can stand for those flames: they lie within a few of their own radii, or within the distance at
/// which they are as bright as the sun.
bool isCompact(const LightSum& sum) {
    constexpr double squaredSpreadOfAnyLamp = 4.0;
    return !(sum.squaredSpread() >
             std::max({16.0 * sum.squaredRadii / sum.weight(), sum.weight() / 3.0, squaredSpreadOfAnyLamp}));
}

/// Whether the flames form a ball of moderate size, as a shell burst does, which is one light however sparse it is.
bool isBall(Span<Flame> flames, const LightSum& sum) {
    constexpr double widestSpread = 100.0;
    if (sum.squaredSpread() > widestSpread * widestSpread) return false;
    const osg::Vec3f center = sum.places / sum.weight();
    std::array<osg::Vec3f, 3> covariance;
    for (const Flame& flame : flames) {
        const osg::Vec3f offset = flame.place - center;
        const osg::Vec3f weighted = offset * (flame.light.x() + flame.light.y() + flame.light.z());
        for (int axis = 0; axis < 3; ++axis) covariance.at(axis) += weighted * offset[axis];
    }
    for (osg::Vec3f& row : covariance) row *= static_cast<float>(3.0 / (sum.weight() * sum.squaredSpread()));

    // The determinant is 1 for a ball, and 0 for a line or a sheet.
    return (covariance[0] ^ covariance[1]) * covariance[2] > 0.3F;
}

/// Appends the lamps of some flames, which it halves along their longest axis until they are compact, or a ball.
void cluster(Span<Flame> flames, const osg::Vec3d& origin, int splitsLeft, slabs::Vector<Lamp>& lamps) {
    LightSum sum;
    osg::BoundingBoxf box;
    for (const Flame& flame : flames) {
        sum.add(flame.place, flame.radius, flame.light);
        box.expandBy(flame.place);
    }
    if (!(sum.weight() > 0.0)) return;
    if (splitsLeft == 0 || isCompact(sum) || isBall(flames, sum)) return lamps.push_back(sum.lampFrom(origin));
    const osg::Vec3f size = box._max - box._min;
    const auto axis = static_cast<int>(std::max_element(size.ptr(), size.ptr() + 3) - size.ptr());
    const auto middle = static_cast<std::size_t>(
        std::partition(flames.begin(), flames.end(),
                       [&](const Flame& each) { return each.place[axis] < box.center()[axis]; }) -
        flames.begin());
    cluster(flames.slice(0, middle), origin, splitsLeft - 1, lamps);
    cluster(flames.slice(middle, flames.size()), origin, splitsLeft - 1, lamps);
}

/// Calls `visit(reading, look, segment)` for the flames of all the sources.
template <typename Visit>
void forEachFlameSegment(Span<const InstanceLight::Source> sources, Span<Reading> readings,
                         const std::vector<Silhouette>& silhouettes, const Visit& visit) {
    constexpr std::size_t mostFlames = 4096;
    for (const Silhouette& silhouette : silhouettes) {
        const Look& look = silhouette.emitter->look;
        if (!(look.lightPower > 0.0) || look.isEverywhere) continue;
        auto launcher = launchShown(sources[0].frame->compiled->derived<LampCode>().emitters[silhouette.index],
                                    [&](const ShownSegment& shown) { visit(readings[shown.owner], look, shown); });
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const Frame& frame = *sources[index].frame;
            const BlockSample sample(frame.particlesOf(silhouette.index), mostFlames);
            readings[index].weight =
                static_cast<float>(look.lightPower) * silhouette.meanAlpha * frame.sampleWeight * sample.weight();
            sample.forEachRange([&](Span<const Block> blocks) { launcher.add(blocks, frame.inputs, index); });
        }
        launcher.finish();
    }
}

Flame flameAt(const Reading& reading, const Look& look, const ShownSegment& shown, std::uint32_t index) {
    return {reading.places.placeAt(look, shown, index), reading.places.radiusAt(shown, index),
            shown.vectorAt(drawn::Color, index) *
                (reading.places.areaAt(shown, index) * shown.at(drawn::Color + 3, index) * reading.weight)};
}

} // namespace

void InstanceLight::read(Span<const Source> sources, const std::vector<Silhouette>& silhouettes) {
    for (const auto& [light, frame] : sources) {
        light->frame.store(frame, std::memory_order_relaxed);
        light->silhouettes = &silhouettes;
    }
    const auto givesLight = [](const Silhouette& each) { return each.emitter->look.lightPower > 0.0; };
    if (std::none_of(silhouettes.begin(), silhouettes.end(), givesLight)) return;

    thread_local std::vector<Reading> ofThisThread;
    ofThisThread.clear();
    for (const Source& source : sources) ofThisThread.push_back({{*source.frame, source.frame->inputs.anchor()}});
    const Span<Reading> readings = ofThisThread;
    forEachFlameSegment(sources, readings, silhouettes,
                        [](Reading& reading, const Look& look, const ShownSegment& shown) {
                            LightSum sum = reading.sum;
                            for (std::uint32_t index = 0; index < shown.count; ++index) {
                                const Flame flame = flameAt(reading, look, shown, index);
                                sum.add(flame.place, flame.radius, flame.light);
                            }
                            reading.sum = sum;
                        });

    // Few instances have flames that are far apart. Theirs are read again, and kept.
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const LightSum& sum = readings[index].sum;
        const osg::Vec3d origin = readings[index].places.anchor;
        if (!(sum.weight() > 0.0)) continue;
        if (isCompact(sum)) {
            sources[index].light->lamps.push_back(sum.lampFrom(origin));
            continue;
        }
        thread_local std::vector<Flame> flames;
        flames.clear();
        forEachFlameSegment(sources.slice(index, index + 1), readings.slice(index, index + 1), silhouettes,
                            [](const Reading& reading, const Look& look, const ShownSegment& shown) {
                                for (std::uint32_t each = 0; each < shown.count; ++each)
                                    if (const Flame flame = flameAt(reading, look, shown, each);
                                        flame.light.length2() > 0.0F)
                                        flames.push_back(flame);
                            });
        constexpr int mostSplits = 8;
        cluster(flames, origin, mostSplits, sources[index].light->lamps);
    }
}

} // namespace osgParticleLesson
