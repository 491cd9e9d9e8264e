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
