#pragma once

#include "scene/SiteTable.h"

#include <osgParticleLesson/ParticleDrawable.h>

namespace osgParticleLesson {

/// The children of a node that stand for its batches, in all its instances.
class Drawables {
public:
    /// Replaces the node's particle drawables with new ones.
    void rebuild(osg::Group& node, const std::shared_ptr<const CompiledEffect>& compiled, const BackendChoice& choice);

    std::size_t size() const { return _drawables.size(); }

    /// See BackendChoice::needsContextDrawable().
    bool hasContextDrawable() const { return _drawables.size() > _materials->batches.size(); }

    /// Makes each drawable's box hold its batch in all instances. The caller must see that the node's bound is dirty.
    void fit(const SiteTable& sites);

    /// Tells the drawables how many particles the instance has, for a visitor that counts primitives.
    void count(const Instance& instance) const;

    /// Whether particles within the sphere can show in the view. Their glare outlasts small-feature culling.
    bool canShow(osgUtil::CullVisitor& visitor, const osg::BoundingSphere& sphere) const;

    /// Culls the node's children. Its own drawables show the instance, or nothing if that is null.
    void cull(osg::Group& node, osgUtil::CullVisitor& visitor, const Instance* instance) const;

private:
    const Materials* _materials = nullptr;
    slabs::Vector<osg::ref_ptr<ParticleDrawable>> _drawables;
};

} // namespace osgParticleLesson
