// The serializer wrappers live in the library, so that a program that links it can never lack them.

#include "base/FloatMode.h"
#include "io/EffectText.h"
#include "io/NodeText.h"
#include "io/SettingText.h"
#include "io/WindText.h"
#include "scene/FinishActions.h"

#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/ParticleUpdateCallback.h>

#include <osgDB/ObjectWrapper>

namespace osgParticleLesson {
namespace {

/// Reads and writes all of a class's own fields at once.
template <typename Class> class BodySerializer : public osgDB::BaseSerializer {
public:
    BodySerializer() : osgDB::BaseSerializer(READ_WRITE_PROPERTY) {}

    const std::string& getName() const override { return _name; }

    bool read(osgDB::InputStream& stream, osg::Object& object) override {
        const StandardFloatMode mode;
        try {
            BodyReader body(stream, object);
            readInto(body, static_cast<Class&>(object));
            body.finish();
        } catch (const std::bad_alloc&) {
            stream.throwException("there is no memory for one of its particle effects");
        }
        return true;
    }

    bool write(osgDB::OutputStream& stream, const osg::Object& object) override {
        try {
            writeOut(stream, static_cast<const Class&>(object));
        } catch (const std::exception& error) { // Only a lack of memory, or an object of over 4 GiB, ends here.
            stream.throwException(error.what());
        }
        return true;
    }

private:
    std::string _name = "Body";
};

template <typename Class> osg::Object* createObject() { return new Class; }

template <typename Class> void addBody(osgDB::ObjectWrapper* wrapper) {
    wrapper->addSerializer(new BodySerializer<Class>, osgDB::BaseSerializer::RW_USER);
}

void addNothing(osgDB::ObjectWrapper* /*wrapper*/) {}

template <typename Class>
osgDB::RegisterWrapperProxy wrap(const std::string& name, const std::string& bases,
                                 osgDB::RegisterWrapperProxy::AddPropFunc addFields) {
    const std::string qualified = "osgParticleLesson::" + name;
    return {createObject<Class>, qualified, bases + " " + qualified, addFields};
}

// Leaving osg::Group out of a node's bases keeps its drawables out of the file.
const osgDB::RegisterWrapperProxy nodeWrapper =
    wrap<ParticleNode>("ParticleNode", "osg::Object osg::Node", addBody<ParticleNode>);
const osgDB::RegisterWrapperProxy effectWrapper = wrap<Effect>("Effect", "osg::Object", addBody<Effect>);
const osgDB::RegisterWrapperProxy emitterWrapper =
    wrap<EmitterConfig>("EmitterConfig", "osg::Object", addBody<EmitterConfig>);
const osgDB::RegisterWrapperProxy nodeSettingWrapper =
    wrap<NodeSetting>("NodeSetting", "osg::Object", addBody<NodeSetting>);
const osgDB::RegisterWrapperProxy windFieldWrapper = wrap<WindField>("WindField", "osg::Object", addBody<WindField>);
const osgDB::RegisterWrapperProxy windSettingWrapper =
    wrap<WindSetting>("WindSetting", "osg::Object", addBody<WindSetting>);
const osgDB::RegisterWrapperProxy sceneryWrapper =
    wrap<SceneryLink>("SceneryLink", "osg::Object", addBody<SceneryLink>);
const osgDB::RegisterWrapperProxy stateSettingWrapper =
    wrap<StateSetting>("StateSetting", "osg::Object", addBody<StateSetting>);
const osgDB::RegisterWrapperProxy updaterWrapper =
    wrap<ParticleUpdateCallback>("ParticleUpdateCallback", "osg::Object osg::Callback", addNothing);
const osgDB::RegisterWrapperProxy handlerWrapper =
    wrap<ParticleEventHandler>("ParticleEventHandler", "osg::Object osg::Callback", addNothing);

osgDB::RegisterWrapperProxy wrapAsNull(const std::string& name) {
    const std::string qualified = "osgParticleLesson::" + name;
    return {[]() -> osg::Object* { return nullptr; }, qualified, qualified, addNothing};
}

// The library attaches these to the host's scene while it plays.
const osgDB::RegisterWrapperProxy markCallbackWrapper = wrapAsNull("MarkCallback");
const osgDB::RegisterWrapperProxy finishHookWrapper = wrapAsNull("FinishHook");
const osgDB::RegisterWrapperProxy nestingFinishHookWrapper =
    wrap<FinishHook>("NestingFinishHook", "osg::Object osg::Callback", addNothing);

} // namespace
} // namespace osgParticleLesson

extern "C" void osgdb_osgparticlelesson_nodes();

/// USE_OSGPLUGIN(osgparticlelesson) references this symbol, which makes a static link pull in this file and
/// EffectAsNodeReader.cpp.
extern "C" void osgdb_osgparticlelesson() { osgdb_osgparticlelesson_nodes(); }
