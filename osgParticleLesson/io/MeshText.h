#pragma once

#include "io/Body.h"

#include <osg/Geometry>

/// A geometry that is written out in full, as the block of a mesh property.
namespace osgParticleLesson {

/// Returns the text of the block, with one line or more for each array.
std::string writeMesh(const osg::Geometry& geometry);

/// Returns null after reporting an error to `body`.
osg::ref_ptr<osg::Geometry> readMesh(BodyReader& body, const Statement& block);

} // namespace osgParticleLesson
