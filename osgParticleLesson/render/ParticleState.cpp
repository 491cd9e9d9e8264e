#include "render/ParticleState.h"

#include "gl/Gl.h"

#include <osg/BlendEquation>
#include <osg/BlendFunc>
#include <osg/Depth>

namespace osgParticleLesson {

osg::ref_ptr<osg::StateSet> makeParticleState(const SpriteStyle::Depth& depth) {
    using Mode = osg::StateAttribute;
    osg::ref_ptr stateSet = new osg::StateSet;

    // No other program could find the particles, so a host's override must not replace this one.
    stateSet->setAttribute(makePlaceholderProgram(), Mode::PROTECTED);

    stateSet->setAttributeAndModes(new osg::BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA));
    stateSet->setAttribute(new osg::BlendEquation(osg::BlendEquation::FUNC_ADD));
    // An override would have smoke hide what is behind it. DrawBindings follows the rest of the host's depth settings.
    stateSet->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0.0, 1.0, depth.writes), Mode::PROTECTED);
    stateSet->setMode(GL_DEPTH_TEST, depth.tests ? Mode::ON : Mode::OFF);
    if (depth.clamps) stateSet->setMode(gl::depthClamp, Mode::ON);

    // Shadow cameras cull front faces, and a billboard has no back face.
    stateSet->setMode(GL_CULL_FACE, Mode::OFF | Mode::PROTECTED);
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // osgViewer turns an alpha test on by default, and additive light has no alpha.
    stateSet->setMode(GL_ALPHA_TEST, Mode::OFF);
#endif
    stateSet->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    stateSet->setDataVariance(osg::Object::STATIC);
    return stateSet;
}

} // namespace osgParticleLesson
