#pragma once

#include "collision/Collidable.h"
#include "kernel/Inputs.h"

#include <utility>

namespace osgParticleLesson {

/// A simulation's scene colliders by name, with their poses over time.
class Colliders {
public:
    /// Sets the named collider's geometry; null removes the collider. New geometry starts at rest.
    void set(const std::string& name, const std::shared_ptr<const Collidable>& geometry, const osg::Matrixd& toWorld);

    /// Sets where the collider will be at the end of the next advance.
    void place(const std::string& name, const osg::Matrixd& toWorld);

    bool has(const std::string& name) const { return _colliders.count(name) > 0; }

    /// Whether any collider has been added, removed, moved or changed since the last call.
    bool takeChange();

    /// Sets the inputs of a step that ends `share` of the way through an advance, while the emitter moves from
    /// `start` to `end`. With no share, the colliders stand still at the advance's end.
    void setInputs(const CompiledEffect& compiled, std::optional<double> share, const osg::Matrixd& start,
                   const osg::Matrixd& end, Inputs& inputs) const;

    /// Moves the colliders to the end of that step.
    void passStep(double share);

    /// Call it after an advance. With `rests`, the colliders are teleported, so the next step sees no motion from it.
    void arrive(bool rests);

    /// Warns of colliders that the effect names but that are missing, and of flaws in the others' meshes.
    Diagnostics diagnose(const CompiledEffect& compiled) const;

private:
    struct Collider {
        std::shared_ptr<const Collidable> geometry;
        osg::Matrixd next;
        osg::Matrixd atTime;
        osg::Matrixd atStep;
        std::uint64_t revision;
    };

    std::map<std::string, Collider> _colliders;
    bool _hasChanged = false;
};

} // namespace osgParticleLesson
