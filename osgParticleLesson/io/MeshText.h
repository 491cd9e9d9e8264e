#pragma once

#include "io/Body.h"

#include <osg/Geometry>

/// A geometry that is written out in full, as the block of a mesh property.
namespace osgParticleLesson {

/// One line or more for each array.
std::string writeMesh(const osg::Geometry& geometry);

/// Null after reporting an error.
osg::ref_ptr<osg::Geometry> readMesh(BodyReader& body, const Statement& block);

} // namespace osgParticleLesson
