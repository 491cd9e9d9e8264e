#include <osgParticleLesson/ParticleDrawable.h>

#include "base/FloatMode.h"
#include "render/DrawVariants.h"
#include "render/DrawableSource.h"
#include "render/Preparation.h"

namespace osgParticleLesson {

ParticleDrawable::ParticleDrawable() {
    setSupportsDisplayList(false);

    // OSG compiles only drawables that have display lists or buffer objects.
    setUseVertexBufferObjects(true);
}

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _source(other._source), _box(other._box) {}

void ParticleDrawable::drawImplementation(osg::RenderInfo& renderInfo) const { DrawableSource::draw(renderInfo); }

void ParticleDrawable::compileGLObjects(osg::RenderInfo& renderInfo) const {
    if (!_source || !_source->material) return;
    const StandardFloatMode mode;
    osg::State& state = *renderInfo.getState();
    Preparation preparation;
    preparation.add(*_source->compiled, *_source->material->source);
    for (const ShaderVariant& variant : expectVariants(state)) preparation.compile(state, variant, false);
    preparation.compileSteps(state, WindKind::Uniform);
}

void ParticleDrawable::accept(osg::PrimitiveFunctor& functor) const {
    VertexCounts vertices;
    if (_source && _source->material) vertices.add(_source->material->look(), _source->count);
    vertices.report(functor);
}

} // namespace osgParticleLesson
