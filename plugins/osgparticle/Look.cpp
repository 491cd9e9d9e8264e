#include "osgparticle/Conversion.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <osg/BlendFunc>
#include <osg/Point>
#include <osg/Texture>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgParticle/ConnectedParticleSystem>
#include <osgParticle/LinearInterpolator>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// A system's state and its template particle.

namespace {

bool isOn(const osg::StateSet& state, GLenum mode, bool otherwise) {
    const osg::StateAttribute::GLModeValue value = state.getMode(mode);
    return value == osg::StateAttribute::INHERIT ? otherwise : (value & osg::StateAttribute::ON) != 0;
}

std::string nameOfFactor(Conversion& conversion, GLenum factor) {
    static const std::map<GLenum, std::string> names{{GL_ONE, "one"},
                                                     {GL_ZERO, "zero"},
                                                     {GL_SRC_COLOR, "sourceColor"},
                                                     {GL_ONE_MINUS_SRC_COLOR, "oneMinusSourceColor"},
                                                     {GL_SRC_ALPHA, "sourceAlpha"},
                                                     {GL_ONE_MINUS_SRC_ALPHA, "oneMinusSourceAlpha"},
                                                     {GL_DST_COLOR, "destinationColor"},
                                                     {GL_ONE_MINUS_DST_COLOR, "oneMinusDestinationColor"},
                                                     {GL_DST_ALPHA, "destinationAlpha"},
                                                     {GL_ONE_MINUS_DST_ALPHA, "oneMinusDestinationAlpha"}};
    if (names.count(factor) == 0) conversion.warn("one of its blend factors is not supported, and is taken as one");
    return names.count(factor) > 0 ? names.at(factor) : "one";
}

void convertTexture(Conversion& conversion, const osg::StateSet& state) {
    const osg::Texture* texture = nullptr;
    for (unsigned int unit = 0; unit < state.getNumTextureAttributeLists(); ++unit) {
        const auto* const found =
            dynamic_cast<const osg::Texture*>(state.getTextureAttribute(unit, osg::StateAttribute::TEXTURE));
        if (found && texture) conversion.warn("only its first texture is used");
        if (found && !texture && (state.getTextureMode(unit, found->getTextureTarget()) & osg::StateAttribute::ON) != 0)
            texture = found;
    }
    if (!texture) return conversion.set({{"sprite", "square"}});
    const osg::Image* const image = texture->getImage(0);
    if (const std::string path = image ? osgDB::findDataFile(image->getFileName()) : "";
        osgDB::fileType(path) == osgDB::REGULAR_FILE) {
        conversion.config.setDirectory(osgDB::getFilePath(osgDB::getRealPath(path)));
        return conversion.set({{"texture", osgDB::getSimpleFileName(osgDB::getRealPath(path))}});
    }
    const std::string uri = image && image->valid() ? internal::asDataUri(*image) : "";
    if (uri.empty())
        conversion.warn("its texture " + (image ? cite(image->getFileName()) + " " : "") +
                        "is missing, so a soft sprite is drawn");
    conversion.set({{"texture", uri}});
}

void convertState(Conversion& conversion, const osg::StateSet& state) {
    const auto* const blend = dynamic_cast<const osg::BlendFunc*>(state.getAttribute(osg::StateAttribute::BLENDFUNC));
    if (!isOn(state, GL_BLEND, false)) conversion.set(blendOf("one", "zero"));
    else if (blend)
        conversion.set(
            blendOf(nameOfFactor(conversion, blend->getSource()), nameOfFactor(conversion, blend->getDestination())));
    conversion.set({{"depthTest", isOn(state, GL_DEPTH_TEST, true)},
                    {"depthWrite", conversion.system.getDoublePassRendering()},
                    {"lighting", isOn(state, GL_LIGHTING, false) ? 1.0 : 0.0},
                    {"sorted", conversion.system.getSortMode() != osgParticle::ParticleSystem::NO_SORT}});
    if (isOn(state, GL_LIGHTING, false))
        conversion.warn("its lighting is approximated: the host's light scales the particles' own colours");
    if (state.getAttribute(osg::StateAttribute::PROGRAM)) conversion.warn("its shader program is not used");
    if (conversion.system.getVisibilityDistance() > 0.0)
        conversion.warn("its visibility distance is not used; put an osg::LOD above it");
    if (conversion.system.getLevelOfDetail() > 1) conversion.warn("its level of detail is not used; see setQuality()");
    convertTexture(conversion, state);
}

double scaleOf(const osg::Matrixd& matrix) { return osg::Vec3d(matrix(0, 0), matrix(0, 1), matrix(0, 2)).length(); }

void convertShape(Conversion& conversion, const osg::StateSet& state) {
    using osgParticle::Particle;
    const osgParticle::ParticleSystem& system = conversion.system;
    const osg::Vec3d across = system.getAlignVectorX();
    const osg::Vec3d up = system.getAlignVectorY();
    const bool isFixed = system.getParticleAlignment() == osgParticle::ParticleSystem::FIXED;
    const bool scales =
        isFixed || system.getParticleScaleReferenceFrame() == osgParticle::ParticleSystem::LOCAL_COORDINATES;
    const bool isRibbon = exactly<osgParticle::ConnectedParticleSystem>(&system) != nullptr;
    const double width = 2.0 * (isFixed ? across.length() : 1.0) *
                         (scales || isRibbon ? scaleOf(conversion.systemToWorld) : 1.0) /
                         scaleOf(conversion.nodeToWorld);
    const osgParticle::rangef& size = conversion.particle.getSizeRange();
    const bool isImmortal = conversion.particle.getLifeTime() <= 0.0;
    const double largest = std::max({std::abs(size.minimum), std::abs(size.maximum), 1e-9F});
    conversion.add("Size",
                   {{"width", isImmortal ? between(size.minimum * width, size.maximum * width) : largest * width}});
    if (!isImmortal && size.minimum != size.maximum)
        conversion.add("Resize", {{"factor", curveOf(Scalar::Axis::Life, {{0.0, std::abs(size.minimum) / largest},
                                                                          {1.0, std::abs(size.maximum) / largest}})}});

    if (isRibbon) {
        conversion.add("Ribbon", {});
    } else if (conversion.particle.getShape() == Particle::POINT || system.getUseVertexArray()) {
        const auto* const point = dynamic_cast<const osg::Point*>(state.getAttribute(osg::StateAttribute::POINT));
        conversion.add("Billboards", {{"leastPixels", point ? point->getSize() : 1.0},
                                      {"mostPixels", point ? point->getSize() : 1.0}});
    } else if (conversion.particle.getShape() == Particle::LINE) {
        constexpr double slimness = 20.0;
        conversion.add("Resize", {{"factor", 0.5 / slimness}, {"height", slimness}});
        conversion.add("Billboards", {{"align", "axis"}, {"followsVelocity", true}, {"pivotY", -0.5}});
        conversion.warn("its lines are approximated by narrow rectangles");
    } else if (isFixed) {
        const osg::Matrixd toNode = conversion.systemToWorld * osg::Matrixd::inverse(conversion.nodeToWorld);
        conversion.add("Billboards", {{"align", "normal"},
                                      {"axes", "emitter"},
                                      {"direction", osg::Matrixd::transform3x3(across ^ up, toNode)},
                                      {"up", osg::Matrixd::transform3x3(up, toNode)},
                                      {"aspect", up.length() / std::max(across.length(), 1e-9)}});
    }
}

void convertColor(Conversion& conversion) {
    const osgParticle::rangev4& color = conversion.particle.getColorRange();
    const osgParticle::rangef& alpha = conversion.particle.getAlphaRange();
    const bool isImmortal = conversion.particle.getLifeTime() <= 0.0;
    const auto tint = [&](osg::Vec4d first, osg::Vec4d last) {
        for (osg::Vec4d* end : {&first, &last})
            for (double& channel : end->_v) channel = std::max(channel, 0.0);
        if (first != last || first != osg::Vec4d(1, 1, 1, 1))
            conversion.add(
                "Tint", {{"color", isImmortal ? colorBetween(first, last) : gradientOf({{0.0, first}, {1.0, last}})}});
    };
    tint(color.minimum, color.maximum);
    tint({1, 1, 1, alpha.minimum}, {1, 1, 1, alpha.maximum});
    // OpenGL's fixed-function pipeline clamps the colour to 1, and so does a Fade.
    const auto brightest = [](const osg::Vec4& each) { return *std::max_element(each._v, each._v + 4); };
    if (std::max({brightest(color.minimum), brightest(color.maximum), alpha.minimum, alpha.maximum}) > 1.0F)
        conversion.add("Fade", {{"alpha", 0.0}});
}

void convertTiles(Conversion& conversion) {
    const osgParticle::Particle& particle = conversion.particle;
    const double cells = static_cast<double>(particle.getTileS()) * particle.getTileT();
    if (cells <= 1.0) return;
    const double first = std::clamp<double>(particle.getStartTile(), 0.0, cells - 1.0);
    conversion.add("Flipbook",
                   {{"columns", particle.getTileS()},
                    {"rows", particle.getTileT()},
                    {"first", first},
                    {"count", std::clamp<double>(particle.getEndTile(), first, cells - 1.0) - first + 1.0}});
}

} // namespace

void convertLook(Conversion& conversion, const osg::StateSet& state) {
    const osgParticle::Particle& particle = conversion.particle;
    for (const osgParticle::Interpolator* interpolator :
         {particle.getSizeInterpolator(), particle.getAlphaInterpolator(), particle.getColorInterpolator()})
        if (!exactly<osgParticle::LinearInterpolator>(interpolator)) refuse(interpolator, "interpolator");
    convertState(conversion, state);
    convertShape(conversion, state);
    convertColor(conversion);
    convertTiles(conversion);
}

} // namespace osgParticleLesson::importers
