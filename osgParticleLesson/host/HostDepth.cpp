#include "host/HostDepth.h"

#include "base/Affine.h"
#include "host/OsgEarthDepth.h"
#include "host/StateStacks.h"
#include "settings/StateKeys.h"

#include <osg/ClipControl>

namespace osgParticleLesson::host {
namespace {

DepthCurve findCurve(osg::State& state, const osg::Matrixd& projection) {
    static const std::string curveName = depthCurveUniform;
    static const std::string depthHookName = hookTexts[2];
    if (!isPerspectiveProjection(projection)) return {};

    // A depth hook states the curve too.
    DepthCurve curve;
    if (osg::Vec3f stated; readUniform(state, curveName, stated) && stated.x() != unstated)
        curve = {stated.x(), stated.y(), stated.z() != 0.0F};
    else if (readText(state, depthHookName).empty()) curve = findOsgEarthCurve(state);

    constexpr double withoutFarPlane = 1e12;
    if (curve.farthest <= 0.0) curve.farthest = projection(3, 2) / (projection(2, 2) + 1.0);
    if (!(curve.farthest > 0.0 && curve.farthest < withoutFarPlane)) curve.farthest = withoutFarPlane;
    return curve;
}

} // namespace

std::optional<bool> isReversed(const osg::Depth& depth) {
    switch (depth.getFunction()) {
    case osg::Depth::GREATER:
    case osg::Depth::GEQUAL: return true;
    case osg::Depth::LESS:
    case osg::Depth::LEQUAL: return false;
    default: return std::nullopt;
    }
}

Depth::Depth(osg::State& state, const osg::Matrixd& projection, std::optional<bool> statedReversed,
             std::optional<bool> statedZeroToOne)
    : curve(findCurve(state, projection)) {
    bool ignoresDepth = false;
    for (const auto& [attribute, mode] : attributesAbove(state, osg::StateAttribute::DEPTH)) {
        const auto* const depth = dynamic_cast<const osg::Depth*>(attribute);
        if (!depth) continue;
        const bool overrides = (mode & osg::StateAttribute::OVERRIDE) != 0;
        reversed = isReversed(*depth).value_or(reversed);
        ignoresDepth = overrides && depth->getFunction() == osg::Depth::ALWAYS;
        mayWrite = !overrides || depth->getWriteMask();
        rangeStart = depth->getZNear();
        rangeEnd = depth->getZFar();
    }
    reversed = statedReversed.value_or(reversed);
    function = ignoresDepth ? GL_ALWAYS : reversed ? GL_GEQUAL : GL_LEQUAL;

    const auto* const control = appliedAttribute<osg::ClipControl>(state, osg::StateAttribute::CLIPCONTROL);
    zeroToOne = statedZeroToOne.value_or(control && control->getDepthMode() == osg::ClipControl::ZERO_TO_ONE);
    upsideDown = control && control->getOrigin() == osg::ClipControl::UPPER_LEFT;
}

} // namespace osgParticleLesson::host
