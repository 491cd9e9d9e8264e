#pragma once

#include "host/PositionalState.h"
#include "host/StateCursor.h"

namespace osgParticleLesson {

/// A leaf that draws by itself, in its state and its stage. A drawable would get a vertex array object from an OSG that
/// is built for the core profile. Being in no scene, it would keep that beyond its context, and OSG would then crash as
/// the process ends.
class DirectLeaf : public osgUtil::RenderLeaf {
public:
    DirectLeaf() : osgUtil::RenderLeaf(new osg::Drawable, nullptr, nullptr) {}

    void render(osg::RenderInfo& renderInfo, osgUtil::RenderLeaf* previous) final {
        osg::State& state = *renderInfo.getState();
        if (state.getAbortRendering()) return;
        StateCursor(state, previous ? previous->_parent->_parent : nullptr)
            .enter(_parent->_parent, _projection, _modelview, *_parent->getStateSet());
        const host::ScopedStage scopedStage(renderInfo, stage);
        draw(renderInfo);
        if (_dynamic) state.decrementDynamicObjectCount();
    }

    osgUtil::RenderStage* stage = nullptr;

protected:
    virtual void draw(osg::RenderInfo& renderInfo) = 0;
};

} // namespace osgParticleLesson
