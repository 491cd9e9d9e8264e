#pragma once

#include "render/DrawOptions.h"
#include "render/ViewItem.h"

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// Draws one slice of an item that is not in a pass, in the state that is applied. Slices of one view share `uploaded`.
void drawArray(osg::RenderInfo& renderInfo, const ViewItem& item, const Slice& slice, StreamBuffer::Range& uploaded);

} // namespace osgParticleLesson
