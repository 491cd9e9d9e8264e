#include <osgParticleLesson/Scene.h>

#include "base/FloatMode.h"
#include "host/HostSignature.h"
#include "kernel/Compilation.h"
#include "render/DirectLeaf.h"
#include "render/DrawVariants.h"
#include "render/ParticleState.h"
#include "render/Preparation.h"
#include "scene/PathState.h"
#include "wind/WindSampling.h"
#include "world/TypicalBounds.h"

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {
namespace {

/// Runs a Preparation once for each context and variant that it meets.
class Preparer : public osg::Referenced {
public:
    Preparer(const std::vector<osg::ref_ptr<Effect>>& effects, ParticleNode::Backend backend) {
        const StandardFloatMode mode;
        for (const osg::ref_ptr<Effect>& effect : effects)
            for (const bool spawns : {false, true}) {
                const CompiledEffect& compiled =
                    *_compiled.emplace_back(CompiledEffect::variantOf(Compilation::of(effect)->compiled(), {spawns}));
                compiled.derived<TypicalBounds>();
                if (backend != ParticleNode::Backend::Gpu) _preparation.add(compiled, ParticleSource::cpu());
                if (backend != ParticleNode::Backend::Cpu) _preparation.add(compiled, ParticleSource::gpu());

                // Weather is everywhere, so no host spawns it.
                const auto isWeather = [](const CompiledEmitter& each) { return each.look.isEverywhere; };
                if (std::any_of(compiled.emitters.begin(), compiled.emitters.end(), isWeather)) break;
            }
        _preparation.addSharedDraws();
    }

    void run(osg::RenderInfo& renderInfo, WindKind wind) const {
        const StandardFloatMode mode;
        osg::State& state = *renderInfo.getState();
        const ShaderVariant variant =
            describeDraw(renderInfo, {{}, SpriteStyle::Volume | SpriteStyle::Softness}).variant;
        const bool reduces = DrawNeeds::of(state).resolutionDivisor > 1;
        const std::string hooks = std::string(variant.hooks[0]).append(variant.hooks[1]).append(variant.hooks[2]);
        if (!gl::objectsOf<PreparedObjects>(state).done.emplace(_serial, variant.features, hooks, reduces, wind).second)
            return;
        _preparation.compile(state, variant, reduces);
        _preparation.compileSteps(state, wind);
        _preparation.warmUp(renderInfo);
    }

private:
    std::vector<std::shared_ptr<const CompiledEffect>> _compiled;
    Preparation _preparation;
    std::uint64_t _serial = StreamBuffer::makeSerial();
};

struct PreparerLeaf : DirectLeaf {
    void draw(osg::RenderInfo& renderInfo) override { preparer->run(renderInfo, wind); }

    osg::ref_ptr<const Preparer> preparer;
    WindKind wind = WindKind::Uniform;
};

struct PreparerNode : osg::Node {
    explicit PreparerNode(Preparer* own) : preparer(own) { setCullingActive(false); }

    void traverse(osg::NodeVisitor& visitor) override {
        osgUtil::CullVisitor* const cull = visitor.asCullVisitor();
        if (!cull) return;
        Instance::SceneInputs scene;
        PathState().follow(visitor.getNodePath(), true, scene);
        const osg::ref_ptr leaf = new PreparerLeaf;
        leaf->preparer = preparer;
        leaf->wind = windKindOf(scene.conditions.windField.get(), scene.conditions.globe.get());
        leaf->_projection = cull->getProjectionMatrix();
        leaf->_modelview = cull->getModelViewMatrix();
        leaf->stage = cull->getCurrentRenderStage();

        // Its own node of the state graph has OSG apply the state again for the next leaf.
        osgUtil::StateGraph& graph = *cull->getCurrentStateGraph()->find_or_insert(ownState);
        if (graph.leaves_empty()) cull->getCurrentRenderBin()->addStateGraph(&graph);
        graph.addLeaf(leaf);
    }

    osg::ref_ptr<Preparer> preparer;
    osg::ref_ptr<osg::StateSet> ownState = makeParticleState({});
};

} // namespace

osg::ref_ptr<osg::Node> prepareEffects(osg::Group& parent, const std::vector<osg::ref_ptr<Effect>>& effects,
                                       ParticleNode::Backend backend) {
    osg::ref_ptr<osg::Node> node = new PreparerNode(new Preparer(effects, backend));
    parent.addChild(node);
    return node;
}

} // namespace osgParticleLesson
