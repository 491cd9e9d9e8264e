#include <osgParticleLesson/ParticleDrawable.h>

#include "render/DrawableSource.h"

namespace osgParticleLesson {

ParticleDrawable::ParticleDrawable() { setSupportsDisplayList(false); }

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _source(other._source), _box(other._box) {}

void ParticleDrawable::drawImplementation(osg::RenderInfo& renderInfo) const { DrawableSource::draw(renderInfo); }

void ParticleDrawable::accept(osg::PrimitiveFunctor& functor) const {
    VertexCounts vertices;
    if (_source && _source->material) vertices.add(_source->material->look(), _source->count);
    vertices.report(functor);
}

} // namespace osgParticleLesson
