#include "editor/document/Document.h"

#include <osgParticleLesson/Scene.h>

#include <QFileInfo>

#include <algorithm>
#include <utility>

namespace editor {

const Placement* Document::selectedPlacement() const {
    const auto playsIt = [&](const Placement& each) { return each.effect == _state.selection.effect; };
    if (_state.node < _state.nodes.size() && playsIt(_state.nodes[_state.node])) return &_state.nodes[_state.node];
    const auto first = std::find_if(_state.nodes.begin(), _state.nodes.end(), playsIt);
    return first == _state.nodes.end() ? nullptr : &*first;
}

void Document::selectPlacement(std::size_t index) {
    _state.node = index;
    if (_state.nodes.at(index).effect == _state.selection.effect) notify(Change::Selection);
    else select({_state.nodes[index].effect, -1, -1});
}

void Document::addModel(const QString& path) {
    const std::optional<State> model = load(path, {});
    if (!model) return;
    if (model->scene->getName().empty()) model->scene->setName(QFileInfo(path).completeBaseName().toStdString());

    // The old scene stays as it is, for undo.
    const std::set<int> solo = std::exchange(_solo, {});
    if (!solo.empty()) giveEffectsToNodes();
    const osg::ref_ptr top = new osg::Group;
    top->addChild(model->scene);
    top->addChild(osg::clone(_state.scene.get(), osg::CopyOp::DEEP_COPY_NODES));
    State after = stateOf(*top);
    after.selection.effect = static_cast<int>(_state.effects.empty() ? 0 : model->effects.size());
    after.isConverted = _state.isConverted || !isScene();
    commit("add a model", after, Change::Structure);
}

void Document::addEffect(const QString& path, osg::Node& part) {
    osg::ref_ptr effect = new Effect;
    if (path.isEmpty()) {
        addEmitter(*effect, {});
        effect->getEmitters()[0]->setDirectory(folder());
    } else {
        const std::optional<State> loaded = load(path, {});
        if (!loaded) return;
        if (loaded->effects.empty())
            return report({{Diagnostic::Severity::Error, "it holds no effect", path.toStdString(), 0}});
        effect = loaded->effects[0];

        // Its preferred view is of the effect alone, and would hide the rest of the scene.
        for (const char* field : {"eye", "target", "homeRadius"})
            effect->set(field, effect->findProperty(field)->defaultValue);
    }
    State after = _state;
    after.selection = {static_cast<int>(after.effects.size()), -1, -1};
    after.node = after.nodes.size();
    after.effects.push_back(effect);
    const osg::ref_ptr<osg::Node> node = makeNode(effect);
    after.nodes.push_back(placeOn(part, *after.scene, dynamic_cast<ParticleNode&>(*node), after.selection.effect));
    commit("add an effect", after, Change::Structure);
}

void Document::place(const osg::Matrixd& matrix) {
    if (matrix == selectedPlacement()->matrix) return;
    State after = _state;
    Placement& moved = after.nodes[after.node = selectedPlacement() - _state.nodes.data()];
    moved.matrix = matrix;
    if (!moved.holder) moved.holder = new osg::MatrixTransform;
    commit("move the effect", after, Change::Place);
}

void Document::placePart(osg::Node& part, const osg::Matrixd& matrix) {
    osg::MatrixTransform* const transform = findTransformOf(part);
    if (matrix == (transform ? transform->getMatrix() : osg::Matrixd())) return;
    const auto isIts = [&](const PartMove& each) { return each.transform == transform; };
    // The state that undo returns to must know the matrix too.
    if (transform && std::none_of(_state.partMoves.begin(), _state.partMoves.end(), isIts))
        _state.partMoves.push_back({transform, nullptr, transform->getMatrix()});
    State after = _state;
    if (transform) std::find_if(after.partMoves.begin(), after.partMoves.end(), isIts)->matrix = matrix;
    else after.partMoves.push_back({new osg::MatrixTransform, &part, matrix});
    if (!transform && after.scene == &part) after.scene = after.partMoves.back().transform;
    commit("move " + QString::fromStdString(part.getName()), after, Change::Place);
}

void Document::setParameter(const std::string& name, double value) {
    if (!isScene()) {
        for (const osg::ref_ptr<ParticleNode>& node : selectedNodes()) node->setParameter(name, value);
        return;
    }
    State after = _state;
    bool changes = false;
    for (std::size_t index = 0; index < after.nodes.size(); ++index) {
        const std::optional<double> before = after.nodes[index].node->getParameter(name);
        if (after.nodes[index].effect != after.selection.effect || !before) continue;
        changes = changes || *before != value;
        _state.nodes[index].parameters[name] = *before;
        after.nodes[index].parameters[name] = value;
    }
    if (changes) commit("set " + QString::fromStdString(name), after, Change::Place);
}

void Document::removePlacement() {
    State after = _state;
    const int effect = after.selection.effect;
    after.nodes.erase(after.nodes.begin() + (selectedPlacement() - _state.nodes.data()));
    if (std::none_of(after.nodes.begin(), after.nodes.end(),
                     [&](const Placement& each) { return each.effect == effect; })) {
        after.effects.erase(after.effects.begin() + effect);
        for (Placement& each : after.nodes) each.effect -= each.effect > effect ? 1 : 0;
    }
    after.selection = {};
    commit("remove the effect", after, Change::Structure);
}

} // namespace editor
