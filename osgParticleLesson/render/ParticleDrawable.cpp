#include <osgParticleLesson/ParticleDrawable.h>

#include "model/Mesh.h"
#include "render/DrawableSource.h"

#include <osgUtil/Statistics>

#include <algorithm>
#include <limits>

namespace osgParticleLesson {

ParticleDrawable::ParticleDrawable() { setSupportsDisplayList(false); }

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _source(other._source), _box(other._box) {}

void ParticleDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (_source) _source->draw(renderInfo);
}

void ParticleDrawable::accept(osg::PrimitiveFunctor& functor) const {
    // Only osgUtil::Statistics is served, since any other functor would read vertices, and there are none.
    auto* const statistics = dynamic_cast<osgUtil::Statistics*>(&functor);
    if (!statistics || !_source || !_source->material) return;
    const Look& look = _source->material->look();
    const std::size_t verticesEach = look.primitive == Look::Primitive::Point   ? 1
                                     : look.primitive == Look::Primitive::Mesh  ? 3 * look.mesh->triangles.size()
                                     : look.primitive == Look::Primitive::Trail ? 6 * look.trailPoints
                                                                                : 6;
    const auto vertices = static_cast<GLsizei>(
        std::min<std::size_t>(verticesEach * _source->count(), std::numeric_limits<GLsizei>::max()));
    statistics->setVertexArray(vertices, static_cast<const osg::Vec3*>(nullptr));
    statistics->drawArrays(look.primitive == Look::Primitive::Point ? GL_POINTS : GL_TRIANGLES, 0, vertices);
}

} // namespace osgParticleLesson
