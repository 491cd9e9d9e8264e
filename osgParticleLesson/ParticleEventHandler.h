#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <osgGA/GUIEventHandler>

namespace osgParticleLesson {

/// Applies an effect's key bindings to a node. A key that has a binding is marked as handled, so it does not also
/// move the camera. Keypad keys count as those of the top row, and keys held with Ctrl or Alt are left to the host.
class OSGPARTICLELESSON_EXPORT ParticleEventHandler : public osgGA::GUIEventHandler {
public:
    /// With no target, attach it to the node with addEventCallback(). With one, which it does not keep alive,
    /// add it to a view with addEventHandler().
    explicit ParticleEventHandler(ParticleNode* target = nullptr);
    /// The copy has the same target.
    ParticleEventHandler(const ParticleEventHandler& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgParticleLesson, ParticleEventHandler);

    /// Returns true if the event is a key that the effect binds.
    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& actions, osg::Object* object,
                osg::NodeVisitor* visitor) override;
    using osgGA::GUIEventHandler::handle;

    /// One line for each key of the target's effect.
    void getUsage(osg::ApplicationUsage& usage) const override;

protected:
    ~ParticleEventHandler() override;

private:
    osg::observer_ptr<ParticleNode> _target;
    osg::ref_ptr<const osgGA::GUIEventAdapter> _lastEvent;
    std::vector<const ParticleNode*> _reached; ///< By the last event. A node with two parents is visited twice.
};

} // namespace osgParticleLesson
