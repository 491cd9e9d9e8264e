#pragma once

#include "collision/TriangleTree.h"
#include "kernel/Inputs.h"

#include <utility>

namespace osgParticleLesson {

/// The scene geometry that a simulation has been given, by name, and where it has been.
class Colliders {
public:
    /// Null forgets the name. A new tree starts at rest.
    void set(const std::string& name, std::shared_ptr<const TriangleTree> tree, const osg::Matrixd& toWorld);

    /// Where it is at the end of the next advance.
    void place(const std::string& name, const osg::Matrixd& toWorld);

    bool has(const std::string& name) const { return _colliders.count(name) > 0; }

    /// Whether any has come, gone or moved since this was last asked.
    bool takeChange() { return std::exchange(_hasChanged, false); }

    /// Sets the inputs of a step that ends `share` of the way through an advance, while the emitter moves from
    /// `start` to `end`.
    void setInputs(const CompiledEffect& compiled, double share, const osg::Matrixd& start, const osg::Matrixd& end,
                   Inputs& inputs) const;

    /// Does that, and takes the step as done.
    void prepareStep(const CompiledEffect& compiled, double share, const osg::Matrixd& start, const osg::Matrixd& end,
                     Inputs& inputs);

    /// After an advance; with `rests`, as if they had always been where they are now.
    void arrive(bool rests);

    /// For the names that the effect uses: those that are missing, and the flaws of the others.
    Diagnostics diagnose(const CompiledEffect& compiled) const;

private:
    struct Collider {
        std::shared_ptr<const TriangleTree> tree;
        osg::Matrixd next;
        osg::Matrixd atTime;
        osg::Matrixd atStep;
    };

    std::map<std::string, Collider> _colliders;
    bool _hasChanged = false;
};

} // namespace osgParticleLesson
