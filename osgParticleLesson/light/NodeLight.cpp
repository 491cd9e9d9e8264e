#include "light/NodeLight.h"

#include "cpu/ShownParticles.h"

namespace osgParticleLesson {
namespace {

using PuffCode = ShownCode<drawn::Color + 3, drawn::Size, drawn::Aspect, drawn::Glow>;
using LampCode =
    ShownCode<drawn::Color, drawn::Color + 1, drawn::Color + 2, drawn::Color + 3, drawn::Size, drawn::Aspect>;
constexpr std::size_t mostLitParticles = 1024;

/// The centre and the spread of some light.
struct LightSum {
    void add(const osg::Vec3f& place, float size, const osg::Vec3f& light) {
        const float weight = light.x() + light.y() + light.z();
        color += light;
        places += osg::Vec3d(place) * weight;
        squares += (place.length2() + 0.25 * size * size) * weight;
    }

    Lamp lampFrom(const osg::Vec3d& origin) const {
        const double total = color.x() + color.y() + color.z();
        if (!(total > 0.0)) return {};
        return {origin + places / total, color,
                static_cast<float>(std::sqrt(std::max(squares / total - (places / total).length2(), 1e-4)))};
    }

    osg::Vec3f color;
    osg::Vec3d places;
    double squares = 0.0;
};

/// One instance, while its particles are read.
struct Reading {
    osg::Vec3f placeAt(const Look& look, const ShownSegment& shown, std::uint32_t index) const {
        return look.inWorld ? shown.placeAt(index, anchor) : shown.vectorAt(drawn::Position, index) * fromNode;
    }

    float areaAt(const ShownSegment& shown, std::uint32_t index) const {
        return osg::square(shown.at(drawn::Size, index) * scale) * shown.at(drawn::Aspect, index) * weight;
    }

    osg::Vec3f anchor;
    osg::Matrixf fromNode;
    float scale;
    float weight = 0.0F; ///< The sprite's mean alpha, times the particles that each stands for.
    LightSum sum{};
};

void readPuffs(const Look& look, const ShownSegment& shown, const Reading& reading, std::vector<Puff>& puffs) {
    for (std::uint32_t index = 0; index < shown.count; ++index) {
        // Optical depth rises faster than alpha does.
        const float alpha = std::min(shown.at(drawn::Color + 3, index), 2.0F) * (1.0F - shown.at(drawn::Glow, index));
        const float crossSection = reading.areaAt(shown, index) * alpha * (1.0F + 0.45F * alpha);
        if (crossSection > 0.0F && crossSection < 1e15F)
            puffs.push_back({reading.placeAt(look, shown, index), 0.5F * shown.at(drawn::Size, index) * reading.scale,
                             crossSection});
    }
}

void readFlames(const Look& look, const ShownSegment& shown, Reading& reading) {
    const auto power = static_cast<float>(look.lightPower);
    LightSum sum = reading.sum;
    for (std::uint32_t index = 0; index < shown.count; ++index)
        sum.add(reading.placeAt(look, shown, index), shown.at(drawn::Size, index) * reading.scale,
                shown.vectorAt(drawn::Color, index) *
                    (reading.areaAt(shown, index) * shown.at(drawn::Color + 3, index) * power));
    reading.sum = sum;
}

} // namespace

void NodeLight::read(Span<const Source> sources, const std::vector<Silhouette>& silhouettes) {
    thread_local std::vector<Reading> readings;
    readings.clear();
    for (const auto& [light, frame] : sources) {
        light->puffs.clear();
        light->origin = frame->inputs.anchor();
        osg::Matrixd fromNode = frame->localToWorld;
        fromNode.setTrans(fromNode.getTrans() - light->origin);
        readings.push_back(
            {light->origin, fromNode,
             static_cast<float>(osg::Matrixd::transform3x3(osg::Vec3d(osg::X_AXIS), fromNode).length())});
    }
    for (const Silhouette& silhouette : silhouettes) {
        const auto readAll = [&](const std::vector<Code>& codes, const auto& visit) {
            auto launcher = launchShown(codes[silhouette.index], visit);
            for (std::size_t index = 0; index < sources.size(); ++index) {
                const Frame& frame = *sources[index].frame;
                const BlockSample sample(frame.particlesOf(silhouette.index), mostLitParticles);
                readings[index].weight = silhouette.meanAlpha * frame.sampleWeight * sample.weight();
                sample.forEachRange([&](Span<const Block> blocks) { launcher.add(blocks, frame.inputs, index); });
            }
            launcher.finish();
        };
        const CompiledEffect& compiled = *sources[0].frame->compiled;
        const Look& look = silhouette.emitter->look;
        if (silhouette.emitter->isVolume && !look.isEverywhere)
            readAll(compiled.derived<PuffCode>().emitters, [&](const ShownSegment& shown) {
                readPuffs(look, shown, readings[shown.owner], sources[shown.owner].light->puffs);
            });
        if (look.lightPower > 0.0 && !look.isEverywhere)
            readAll(compiled.derived<LampCode>().emitters,
                    [&](const ShownSegment& shown) { readFlames(look, shown, readings[shown.owner]); });
    }
    for (std::size_t index = 0; index < sources.size(); ++index)
        sources[index].light->lamp = readings[index].sum.lampFrom(sources[index].light->origin);
}

} // namespace osgParticleLesson
