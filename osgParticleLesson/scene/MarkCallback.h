#pragma once

#include "marks/MarkStore.h"

#include <osg/Callback>

namespace osgParticleLesson {

/// The cull callback that draws a world's marks, since their own nodes may be out of view or gone. It is nested last on
/// the scene's root, or on a nested camera, and the host's callbacks there go on as they were. It is also an update
/// callback of the root, to find the cameras that come later.
class MarkCallback : public osg::Callback {
public:
    /// Gives it to the carriers of the layer's routes that lack it. `root` is the world's.
    static void attach(const MarkLayer& layer, osg::Node& root, const std::shared_ptr<MarkStore>& store);

    bool run(osg::Object* object, osg::Object* data) override;

    // A saved scene names this class, which loads as null. To keep callbacks that are nested in it, it is saved as a
    // plain one instead, and a copy is one too.
    const char* libraryName() const override { return getNestedCallback() ? "osg" : "osgParticleLesson"; }
    const char* className() const override { return getNestedCallback() ? "Callback" : "MarkCallback"; }
    osg::Object* clone(const osg::CopyOp& copyop) const override { return new osg::Callback(*this, copyop); }

private:
    bool isOfAnotherView(const osg::Camera* camera) const;

    osg::observer_ptr<osg::Node> _root;
    std::shared_ptr<MarkStore> _store;
};

} // namespace osgParticleLesson
