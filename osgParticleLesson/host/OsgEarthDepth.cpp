#include "host/OsgEarthDepth.h"

#include "host/StateStacks.h"

#include <osgDB/Registry>

#include <sstream>
#include <utility>

namespace osgParticleLesson::host {
namespace {

/// No define or uniform tells which of its two modes is on. The names of its shaders do, and without linking osgEarth
/// they can be read only by having osgDB write the program.
DepthCurve readCurve(const osg::StateAttribute& program) {
    constexpr DepthCurve perVertex{1.0, 0.0, false};
    constexpr DepthCurve perFragment{0.001, 0.0, true};
    osgDB::Registry& registry = *osgDB::Registry::instance();
    const osgDB::ReaderWriter* const writer = registry.getReaderWriterForExtension("osgt");
    if (!writer || !registry.getObjectWrapperManager()->findWrapper(std::string(program.libraryName()) +
                                                                    "::" + program.className()))
        return perVertex;

    std::ostringstream stream;
    const osg::ref_ptr options = new osgDB::Options;
    options->setPluginStringData("fileType", "Ascii");
    writer->writeObject(program, stream, options);
    const auto has = [text = stream.str()](const char* name) { return text.find(name) != std::string::npos; };
    return has("oe_logDepth_frag") ? perFragment : has("oe_logDepth_vert") ? perVertex : DepthCurve();
}

/// Caches the curves for one frame only, since osgEarth gives no sign when its mode changes.
struct CurvesOfFrame : osg::Referenced {
    explicit CurvesOfFrame(unsigned int /*contextID*/) {}

    const DepthCurve& of(const osg::StateAttribute& program, const osg::FrameStamp* stamp) {
        if (!stamp || std::exchange(frame, stamp->getFrameNumber()) != stamp->getFrameNumber()) known.clear();
        for (const auto& [each, curve] : known)
            if (each == &program) return curve;
        return known.emplace_back(&program, readCurve(program)).second;
    }

    unsigned int frame = 0;
    std::vector<std::pair<const osg::StateAttribute*, DepthCurve>> known;
};

} // namespace

DepthCurve findOsgEarthCurve(osg::State& state) {
    for (const auto& [program, mode] : attributesAbove(state, osg::StateAttribute::PROGRAM)) {
        if (!mayHaveOsgEarthCurve(*program)) continue;
        const DepthCurve& curve = state.get<CurvesOfFrame>()->of(*program, state.getFrameStamp());
        if (curve.scale > 0.0) return curve;
    }
    return {};
}

} // namespace osgParticleLesson::host
