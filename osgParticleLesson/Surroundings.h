#pragma once

#include <osgParticleLesson/RendererSettings.h>
#include <osgParticleLesson/SceneSettings.h>

/// @file
/// What a host tells all the effects below a node, or all that are drawn with a state set; see docs/embedding.md.
/// Call these functions between frames, or in the event or update traversal. What they set is saved with the scene. A
/// getter reads only the node or state set that it is given, and not those above it.
