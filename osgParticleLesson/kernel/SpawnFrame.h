#pragma once

#include "kernel/Layout.h"

#include <osgParticleLesson/Simulation.h>

#include <algorithm>
#include <array>

namespace osgParticleLesson {

/// The frame, colour and time that one spawn() call gives each of its particles, in the space of one emitter.
struct SpawnFrame {
    /// The frame of particles that come from the node's own origin.
    SpawnFrame();

    /// The frame of a spawn, in the node's coordinates. `time` is as input::Time counts it.
    SpawnFrame(const SpawnPoint& point, double time);

    /// This frame in another space. The origin is split into an anchor and an offset only if `toWorld`.
    SpawnFrame transformed(const osg::Matrixd& matrix, bool toWorld) const;

    /// Takes its east and up from the first and the last of these axes.
    void setUpright(const osg::Matrixd& axes);

    osg::Vec3d origin() const { return vector(spawned::Anchor) + vector(spawned::Origin); }

    std::array<float, spawned::Count> words{};
    osg::Vec3f velocity;

private:
    osg::Vec3d vector(int first) const { return {words.at(first), words.at(first + 1), words.at(first + 2)}; }
    void setVector(int first, const osg::Vec3f& value) { std::copy_n(value.ptr(), 3, &words.at(first)); }
    void setOrigin(const osg::Vec3d& place, bool isAnchored);

    osg::Vec3d _exactOrigin; ///< The origin in double precision, which `words` lose far from the node's origin.
};

} // namespace osgParticleLesson
