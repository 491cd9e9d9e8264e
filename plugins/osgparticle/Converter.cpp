#include "osgparticle/Conversion.h"

#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <osg/CoordinateSystemNode>
#include <osg/Geode>
#include <osg/MatrixTransform>
#include <osgParticle/ConnectedParticleSystem>
#include <osgParticle/ParticleEffect>
#include <osgParticle/ParticleSystemUpdater>

#include <algorithm>
#include <set>

namespace osgParticleLesson::importers {

// Finds the osgParticle systems of a graph, and replaces them with particle nodes.

namespace {

/// All that belongs to one osgParticle system.
struct Parts {
    Located<osgParticle::ParticleSystem> system;
    std::vector<Located<osgParticle::Emitter>> emitters;
    std::vector<Located<osgParticle::Program>> programs;
};

class SystemFinder : public osg::NodeVisitor {
public:
    SystemFinder() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) { setNodeMaskOverride(~0U); }

    void apply(osg::Node& node) override {
        if (!_visited.insert(&node).second) return;
        if (auto* system = dynamic_cast<osgParticle::ParticleSystem*>(&node))
            partsOf(system).system.path = getNodePath();
        if (auto* emitter = dynamic_cast<osgParticle::Emitter*>(&node); emitter && emitter->getParticleSystem())
            partsOf(emitter->getParticleSystem()).emitters.push_back({emitter, getNodePath()});
        if (auto* program = dynamic_cast<osgParticle::Program*>(&node); program && program->getParticleSystem())
            partsOf(program->getParticleSystem()).programs.push_back({program, getNodePath()});
        if (auto* updater = dynamic_cast<osgParticle::ParticleSystemUpdater*>(&node)) updaters.emplace_back(updater);
        if (auto* effect = dynamic_cast<osgParticle::ParticleEffect*>(&node)) effects.emplace_back(effect);
        if (auto* weather = dynamic_cast<osgParticle::PrecipitationEffect*>(&node); weather && getNodePath().size() > 1)
            weathers.emplace_back(weather);
        if (getNodePath().size() > 1) _kept.emplace_back(&node);
        traverse(node);
    }

    std::vector<Parts> systems;
    std::vector<osg::ref_ptr<osgParticle::ParticleSystemUpdater>> updaters;
    std::vector<osg::ref_ptr<osgParticle::ParticleEffect>> effects;
    std::vector<osg::ref_ptr<osgParticle::PrecipitationEffect>> weathers;

private:
    Parts& partsOf(osgParticle::ParticleSystem* system) {
        const auto [entry, isNew] = _indices.try_emplace(system, systems.size());
        if (isNew) systems.push_back({{system, {}}, {}, {}});
        return systems[entry->second];
    }

    std::set<osg::Node*> _visited;
    std::vector<osg::ref_ptr<osg::Node>> _kept; ///< These keep the paths valid while the graph changes.
    std::map<osgParticle::ParticleSystem*, std::size_t> _indices;
};

osg::NodePath transformsOf(osg::NodePath path) {
    path.erase(std::remove_if(path.begin(), path.end(), [](osg::Node* node) { return !node->asTransform(); }),
               path.end());
    return path;
}

/// Returns the transforms that are marked as moving, by an update callback or as DYNAMIC.
osg::NodePath movingOnes(osg::NodePath transforms) {
    const auto rests = [](osg::Node* node) {
        return !node->getUpdateCallback() && node->getDataVariance() != osg::Object::DYNAMIC;
    };
    transforms.erase(std::remove_if(transforms.begin(), transforms.end(), rests), transforms.end());
    return transforms;
}

osg::Matrixd uprightAt(const osg::NodePath& path, const osg::Vec3d& place) {
    osg::Matrixd toWorld;
    for (osg::Node* node : path)
        if (auto* globe = dynamic_cast<osg::CoordinateSystemNode*>(node))
            toWorld = globe->computeLocalCoordinateFrame(place);
    return osg::Matrixd::inverse(toWorld);
}

/// A node for one emitter, and the old node whose place it takes.
struct Replacement {
    osg::ref_ptr<osg::Node> node;
    osg::Node* old;
};

/// Converts one emitter. osgParticle moves particles with the system's transforms, so they stay in the world only if
/// the emitter has different ones.
Replacement convert(const Parts& parts, const Located<osgParticle::Emitter>& located, const std::string& name,
                    std::vector<std::string>& warnings) {
    const osgParticle::ParticleSystem& system = *parts.system.node;
    const auto* const emitter = exactly<osgParticle::ModularEmitter>(located.node);
    if (!emitter) refuse(located.node, "emitter");
    const osg::ref_ptr effect = new Effect;
    effect->setName(name);
    Conversion conversion{system,
                          *emitter,
                          emitter->getUseDefaultTemplate() ? system.getDefaultParticleTemplate()
                                                           : emitter->getParticleTemplate(),
                          warnings,
                          new ParticleNode,
                          *effect->addEmitter()};
    const bool isAbsolute = emitter->getReferenceFrame() == osgParticle::Emitter::ABSOLUTE_RF;
    const bool isDrawn = !parts.system.path.empty();
    const bool sharesFrame = isDrawn && (isAbsolute || transformsOf(located.path) == transformsOf(parts.system.path));
    const osg::NodePath moving = movingOnes(transformsOf(parts.system.path));
    conversion.isLocal = sharesFrame || (!moving.empty() && moving == movingOnes(transformsOf(located.path)));
    conversion.systemToWorld = osg::computeLocalToWorld(parts.system.path);
    conversion.nodeToWorld = isAbsolute ? osg::Matrixd() : osg::computeLocalToWorld(located.path);
    conversion.worldToUpright = uprightAt(located.path, conversion.nodeToWorld.getTrans());
    conversion.set({{"space", conversion.isLocal ? "local" : "world"}});
    if (!conversion.isLocal && !moving.empty())
        conversion.warn("its particles stay in the world if the transforms above the system move");

    const osg::ref_ptr state = new osg::StateSet;
    for (const osg::Node* node : isDrawn ? parts.system.path : osg::NodePath{parts.system.node})
        if (node->getStateSet()) state->merge(*node->getStateSet());
    convertEmitter(conversion);
    convertLook(conversion, *state);
    for (const Located<osgParticle::Program>& program : parts.programs)
        convertProgram(conversion, *program.node, osg::computeLocalToWorld(program.path),
                       transformsOf(program.path) == transformsOf(located.path));
    for (const Diagnostic& diagnostic : effect->validate())
        if (diagnostic.severity == Diagnostic::Severity::Error) throw Unconvertible(diagnostic.message);

    conversion.node->setEffect(effect);
    conversion.node->setName(name);
    conversion.node->setPaused(system.isFrozen());
    conversion.node->setNodeMask(system.getNodeMask() & emitter->getNodeMask());
    if (emitter->getUpdateCallback() || system.getUpdateCallback())
        conversion.warn("its update callbacks are not taken over");
    Replacement replacement{conversion.node, sharesFrame ? static_cast<osg::Node*>(parts.system.node) : located.node};
    const osg::Matrixd above = sharesFrame ? conversion.systemToWorld : osg::computeLocalToWorld(located.path);
    if (isAbsolute && !above.isIdentity()) {
        const osg::ref_ptr undoing = new osg::MatrixTransform(osg::Matrixd::inverse(above));
        undoing->addChild(conversion.node);
        replacement.node = undoing;
    }
    return replacement;
}

/// Whether children can be inserted and removed freely. An osg::Switch or an osg::LOD refers to its children by index.
bool ignoresChildIndices(const osg::Group& group) {
    return exactly<osg::Group>(&group) || group.asTransform() || group.asGeode();
}

/// Makes `fresh` a sibling of `old`. A Geode saves only drawables, so `fresh` goes beside a Geode and not into it.
void addBeside(osg::Node& old, osg::Node& fresh) {
    for (osg::Group* parent : osg::Node::ParentList(old.getParents())) {
        if (parent->asGeode() && parent->getNumParents() > 0) {
            fresh.setNodeMask(fresh.getNodeMask() & parent->getNodeMask());
            addBeside(*parent, fresh);
        } else if (ignoresChildIndices(*parent)) {
            parent->insertChild(parent->getChildIndex(&old), &fresh);
        } else {
            const osg::ref_ptr both = new osg::Group;
            both->addChild(&fresh);
            both->addChild(&old);
            parent->replaceChild(&old, both);
        }
    }
}

void removeFromGraph(const osg::ref_ptr<osg::Node>& node) {
    for (const osg::ref_ptr<osg::Group> parent : osg::Node::ParentList(node->getParents())) {
        if (ignoresChildIndices(*parent)) parent->removeChild(node);
        else parent->replaceChild(node, new osg::Group);
        if (parent->asGeode() && parent->getNumChildren() == 0) removeFromGraph(parent);
    }
}

void replace(const Parts& parts, const std::string& name, std::uint32_t& seed, std::vector<std::string>& warnings) {
    const osgParticle::ParticleSystem* const system = parts.system.node;
    if (!exactly<osgParticle::ParticleSystem>(system) && !exactly<osgParticle::ConnectedParticleSystem>(system))
        refuse(system, "drawable");
    if (parts.emitters.empty()) throw Unconvertible("it has no emitter in this graph");
    std::vector<Replacement> replacements;
    replacements.reserve(parts.emitters.size());
    for (const Located<osgParticle::Emitter>& emitter : parts.emitters)
        replacements.push_back(convert(parts, emitter, name, warnings));
    for (const Replacement& each : replacements)
        if (each.old->getNumParents() == 0) throw Unconvertible("it is the root of the graph");
    for (const Replacement& each : replacements) {
        findParticleNodes(*each.node)[0]->getEffect()->set("seed", static_cast<double>(seed++));
        addBeside(*each.old, *each.node);
    }
    for (const Located<osgParticle::Emitter>& emitter : parts.emitters) removeFromGraph(emitter.node);
    for (const Located<osgParticle::Program>& program : parts.programs) removeFromGraph(program.node);
    removeFromGraph(parts.system.node);
}

std::string nameOf(const Parts& parts, std::size_t index) {
    if (!parts.system.node->getName().empty()) return parts.system.node->getName();
    for (const Located<osgParticle::Emitter>& emitter : parts.emitters) {
        if (!emitter.node->getName().empty()) return emitter.node->getName();
        osg::Node* const parent = emitter.path.size() > 1 ? emitter.path[emitter.path.size() - 2] : nullptr;
        if (dynamic_cast<osgParticle::ParticleEffect*>(parent))
            return parent->getName().empty() ? parent->className() + std::to_string(index + 1) : parent->getName();
    }
    return "ParticleSystem" + std::to_string(index + 1);
}

} // namespace

} // namespace osgParticleLesson::importers

namespace osgParticleLesson {

OsgParticleConverter::OsgParticleConverter() { setNodeMaskOverride(~0U); }

void OsgParticleConverter::apply(osg::Node& root) {
    using namespace importers;

    SystemFinder finder;
    root.accept(finder);
    const auto warn = [&](const std::string& message) {
        _diagnostics.push_back({Diagnostic::Severity::Warning, message, {}, 0});
    };
    if (dynamic_cast<osgParticle::PrecipitationEffect*>(&root))
        warn("a PrecipitationEffect is left as it is, because it is the root of the graph");
    for (const osg::ref_ptr<osgParticle::PrecipitationEffect>& old : finder.weathers) try {
            const osg::ref_ptr<ParticleNode> node = convertPrecipitation(*old);
            for (osg::Group* parent : osg::Node::ParentList(old->getParents())) parent->replaceChild(old, node);
        } catch (const Unconvertible& why) {
            warn(std::string("a PrecipitationEffect is left as it is, because ") + why.what());
        }
    std::uint32_t seed = 0;
    std::set<const osgParticle::ParticleSystem*> converted;
    for (std::size_t index = 0; index < finder.systems.size(); ++index) {
        const Parts& parts = finder.systems[index];
        const std::string name = nameOf(parts, index);
        std::vector<std::string> warnings;
        try {
            replace(parts, name, seed, warnings);
            converted.insert(parts.system.node);
        } catch (const Unconvertible& why) {
            warnings = {std::string("it is left as it is, because ") + why.what()};
        }
        for (const std::string& warning : warnings) warn("system " + cite(name) + ": " + warning);
    }
    for (const osg::ref_ptr<osgParticle::ParticleSystemUpdater>& updater : finder.updaters) {
        const unsigned int before = updater->getNumParticleSystems();
        for (unsigned int index = before; index-- > 0;)
            if (converted.count(updater->getParticleSystem(index)) > 0) updater->removeParticleSystem(index, 1);
        if (before > 0 && updater->getNumParticleSystems() == 0) removeFromGraph(updater);
    }
    // A ParticleEffect saves no children and rebuilds them whenever it is changed, so a plain group replaces it.
    for (const osg::ref_ptr<osgParticle::ParticleEffect>& effect : finder.effects) {
        if (converted.count(effect->getParticleSystem()) == 0) continue;
        const osg::ref_ptr plain = new osg::Group(*effect);
        for (osg::Group* parent : osg::Node::ParentList(effect->getParents())) parent->replaceChild(effect, plain);
    }
}

} // namespace osgParticleLesson
