#include "editor/document/Document.h"

#include "editor/Text.h"
#include "editor/document/ImageNames.h"
#include "editor/document/Links.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/internal/Editing.h>
#include <osgParticleLesson/internal/RealTime.h>

#include <QApplication>
#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <osgDB/FileUtils>

#include <algorithm>
#include <utility>

namespace editor {
namespace {

QByteArray bytesOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool isSavable(const QString& path) {
    return QStringList{"osgt", "osgb", "osgx"}.contains(QFileInfo(path).suffix().toLower());
}

bool holdsOnlyAnEmitter(const Effect& effect) {
    return effect.getEmitters().size() == 1 && effect.getValues().empty() && effect.getKeyBindings().empty();
}

bool haveSameValues(const Configurable& one, const Configurable& other) {
    const auto& properties = one.getProperties();
    return std::all_of(properties.begin(), properties.end(),
                       [&](const PropertyInfo& info) { return one.get(info.name) == other.get(info.name); });
}

class PressCounter : public QObject {
public:
    explicit PressCounter(QObject* application) : QObject(application) { application->installEventFilter(this); }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::MouseButtonPress && watched->isWindowType()) ++_count;
        return false;
    }
    int count() const { return _count; }

private:
    int _count = 1;
};

/// A number that differs for each drag of the mouse, or 0 while no button is held.
int currentDrag() {
    static QPointer<PressCounter> presses;
    if (!presses) presses = new PressCounter(QApplication::instance());
    return QApplication::mouseButtons() == Qt::NoButton ? 0 : presses->count();
}

} // namespace

class Document::Command : public QUndoCommand {
public:
    Command(Document& document, const QString& name, State after, Change kind)
        : QUndoCommand(name), _document(document), _before(document._state), _after(std::move(after)), _kind(kind) {}

    void undo() override { _document.apply(_before, Change::Structure); }
    void redo() override { _document.apply(_after, std::exchange(_kind, Change::Structure)); }
    int id() const override { return _merges ? 1 : -1; }

    bool mergeWith(const QUndoCommand* other) override {
        constexpr double longestPause = 0.6;
        const auto& next = *static_cast<const Command*>(other);
        const bool followsOn = next._time - _time <= longestPause || (_drag != 0 && next._drag == _drag);
        if (next.text() != text() || !(next._after.selection == _after.selection) || next._after.node != _after.node ||
            next._dialog != _dialog || (!_dialog && !followsOn))
            return false;
        _after = next._after;
        _drag = next._drag;
        _time = next._time;
        const Selection& place = _after.selection;
        setObsolete(_dialog && !_after.effects.empty() &&
                    haveSameValues(*partOf(*_before.effects[place.effect], place),
                                   *partOf(*_after.effects[place.effect], place)));
        return true;
    }

private:
    Document& _document;
    State _before;
    State _after;
    Change _kind;
    bool _merges = _kind != Change::Structure;
    double _time = internal::realTime(); ///< Of the last change that was merged in.
    int _drag = currentDrag();           ///< One drag is one edit, however long it pauses.
    /// All the changes made in one modal dialog merge into one edit, which is dropped if it changes nothing.
    QPointer<QWidget> _dialog = QApplication::activeModalWidget();
};

Document::Document() {
    // Editors save in several steps, often by replacing the file, so its folder is watched too.
    _reloadDelay.setSingleShot(true);
    _reloadDelay.setInterval(150);
    QObject::connect(&_watcher, &QFileSystemWatcher::fileChanged, [this] { _reloadDelay.start(); });
    QObject::connect(&_watcher, &QFileSystemWatcher::directoryChanged, [this] { _reloadDelay.start(); });
    QObject::connect(&_reloadDelay, &QTimer::timeout, [this] { reload(); });
    _usedFileDelay.setSingleShot(true);
    _usedFileDelay.setInterval(150);
    QObject::connect(&_usedFileWatcher, &QFileSystemWatcher::fileChanged, [this] { _usedFileDelay.start(); });
    QObject::connect(&_usedFileDelay, &QTimer::timeout, [this] {
        // Any change to an effect makes its nodes check their files again.
        for (const osg::ref_ptr<Effect>& effect : _state.effects) effect->setEmitters(effect->getEmitters());
        apply(State(_state), Change::Structure);
        report(selectedNodes()[0]->getDiagnostics());
    });
    createNew();
}

void Document::notify(Change change) {
    for (const std::function<void(Change)>& listener : _listeners) listener(change);
}

void Document::report(Diagnostics diagnostics) {
    _diagnostics = std::move(diagnostics);
    notify(Change::Status);
}

Document::State Document::stateOf(osg::Object& object) {
    State state;
    if (!dynamic_cast<Effect*>(&object)) state.root = object.asNode() ? State::Root::Scene : State::Root::Emitter;
    state.scene = makeNode(&object);
    if (!state.scene) return state;
    if (!object.asNode()) state.scene->setEventCallback(new ParticleEventHandler);
    if (findParticleNodes(*state.scene).empty() && !takesAnyChild(*state.scene)) {
        const osg::ref_ptr top = new osg::Group;
        top->addChild(state.scene);
        state.scene = top;
    }
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*state.scene)) {
        if (!node->getEffect()) continue;
        const auto known = std::find(state.effects.begin(), state.effects.end(), node->getEffect());
        state.nodes.push_back(placementOf(*node, static_cast<int>(known - state.effects.begin())));
        if (known == state.effects.end()) state.effects.emplace_back(node->getEffect());
    }
    return state;
}

std::optional<Document::State> Document::load(const QString& path, const QString& system) {
    const osg::ref_ptr options = new osgDB::Options;
    options->setPluginStringData("system", system.toStdString());
    LoadResult loaded = importFile(path.toStdString(), options);
    State state = loaded.object ? stateOf(*loaded.object) : State();
    // The panels need valid effects, so such a file is left as it is, to be mended as text.
    const auto isInvalid = [](const osg::ref_ptr<Effect>& effect) { return hasErrors(effect->validate()); };
    if (std::any_of(state.effects.begin(), state.effects.end(), isInvalid)) {
        report(loaded.diagnostics);
        return std::nullopt;
    }
    if (state.root == State::Root::Scene && isSavable(path) && !state.effects.empty()) {
        const osg::ref_ptr<osg::Node> unconverted = makeNode(loadFile(path.toStdString(), options).object);
        state.isConverted =
            !unconverted || findParticleNodes(*unconverted).size() != findParticleNodes(*state.scene).size();
    }
    if (state.root == State::Root::Scene && isSavable(path) && !system.isEmpty()) {
        report({{Diagnostic::Severity::Error, "a scene is edited whole, so no system of it can be chosen",
                 path.toStdString(), 0}});
        return std::nullopt;
    }
    if (loaded.object && !state.scene)
        loaded.diagnostics.push_back(
            {Diagnostic::Severity::Error, "it holds no particle system and no model", path.toStdString(), 0});
    if (loaded.diagnostics.empty() && !state.nodes.empty()) loaded.diagnostics = state.nodes[0].node->getDiagnostics();
    if (state.scene) makeImageNamesAbsolute(*state.scene, QFileInfo(path).absolutePath().toStdString());
    report(loaded.diagnostics);
    return state.scene ? std::optional(state) : std::nullopt;
}

void Document::watch(const QString& path) {
    _path = path;
    _bytesOnDisk = path.isEmpty() ? QByteArray() : bytesOf(path);
    if (const QStringList watched = _watcher.files() + _watcher.directories(); !watched.isEmpty())
        _watcher.removePaths(watched);
    if (!path.isEmpty()) _watcher.addPaths({path, QFileInfo(path).path()});
}

void Document::begin(const State& state, const QString& path) {
    _undoStack.clear();
    watch(path);
    apply(state, Change::File);
}

void Document::apply(const State& state, Change kind) {
    if (state.scene == _state.scene) rearrange(_state.nodes, state.nodes);
    moveParts(_state.partMoves, state.partMoves);
    const auto emitterCount = [this] { return selectedEffect().getEmitters().size(); };
    const std::pair before(_state.selection.effect, emitterCount());
    _state = state;
    if (kind == Change::File || before != std::pair(_state.selection.effect, emitterCount())) _solo.clear();
    giveEffectsToNodes();
    watchUsedFiles();
    notify(kind);
}

void Document::commit(const QString& name, const State& state, Change kind) {
    _undoStack.push(new Command(*this, name, state, kind));
}

void Document::giveEffectsToNodes() {
    for (const Placement& each : _state.nodes) {
        osg::ref_ptr<Effect> effect = _state.effects[each.effect];
        if (!_solo.empty() && each.effect == _state.selection.effect) {
            effect = osg::clone(effect.get(), osg::CopyOp::DEEP_COPY_OBJECTS);
            for (int index = 0; index < static_cast<int>(effect->getEmitters().size()); ++index)
                if (_solo.count(index) == 0) effect->getEmitters()[index]->set("visible", false);
        }
        each.node->setEffect(effect);
        each.node->setBackend(each.backend);
        for (const auto& [name, value] : each.parameters) each.node->setParameter(name, value);
    }
}

void Document::setSolo(std::set<int> emitters) {
    _solo = std::move(emitters);
    giveEffectsToNodes();
    notify(Change::Place);
}

void Document::watchUsedFiles() {
    QStringList paths;
    for (const osg::ref_ptr<Effect>& effect : _state.effects) {
        for (const std::string& path : internal::summarizeLinks(*effect).files) paths << qt(path);
        const osg::ref_ptr<const Effect> expanded = effect->expandLinks();
        for (const osg::ref_ptr<EmitterConfig>& emitter : expanded->getEmitters()) {
            for (const auto& [field, path] : findFiles(*emitter, *emitter)) paths << qt(path);
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                for (const auto& [field, path] : findFiles(*module, *emitter)) paths << qt(path);
        }
    }
    paths.removeDuplicates();
    if (!_usedFileWatcher.files().isEmpty()) _usedFileWatcher.removePaths(_usedFileWatcher.files());
    if (!paths.isEmpty()) _usedFileWatcher.addPaths(paths);
}

std::string Document::folder() const {
    return (_path.isEmpty() ? QDir::currentPath() : QFileInfo(_path).path()).toStdString();
}

void Document::createNew() {
    const osg::ref_ptr effect = new Effect;
    const Selection emitter = addEmitter(*effect, {});
    effect->getEmitters()[0]->setDirectory(QDir::currentPath().toStdString());
    State state = stateOf(*effect);
    state.selection = emitter;
    begin(state, {});
    report({});
}

bool Document::open(const QString& path, const QString& system) {
    const std::optional<State> state = load(path, system);
    if (state) _system = system;
    if (state) begin(*state, QFileInfo(qt(osgDB::findDataFile(path.toStdString()))).absoluteFilePath());
    return state.has_value();
}

void Document::reload() {
    if (_path.isEmpty() || !QFileInfo::exists(_path)) return;
    const QByteArray known = _bytesOnDisk;
    watch(_path);
    if (_bytesOnDisk == known) return;
    std::optional<State> state = load(_path, _system);
    if (!state) return _undoStack.resetClean();
    if (state->root != State::Root::Scene && _state.root != State::Root::Scene) {
        // The running node is kept, so that its parameters keep their values.
        state->scene = _state.scene;
        state->nodes = _state.nodes;
    }
    const Selection& selection = _state.selection;
    if (selection.effect < static_cast<int>(state->effects.size()) &&
        partOf(*state->effects[selection.effect], selection))
        state->selection = selection;
    const bool hadEdits = !_undoStack.isClean() && _undoStack.cleanIndex() >= 0;
    commit("reload", *state, Change::Structure);
    _undoStack.setClean();
    if (!hadEdits) return;
    _diagnostics.push_back({Diagnostic::Severity::Warning,
                            "it changed on disk and was reloaded; Undo brings your unsaved edits back",
                            _path.toStdString(), 0});
    notify(Change::Status);
}

bool Document::fitsItsFile() const {
    return isSavable(_path) && !_state.isConverted &&
           (_state.root != State::Root::Emitter || holdsOnlyAnEmitter(*_state.effects[0]));
}

Diagnostics Document::writeCopy(const QString& path, const std::string& osgDbOptions) {
    osg::ref_ptr<const osg::Object> root =
        isScene() ? static_cast<osg::Object*>(_state.scene.get()) : _state.effects[0].get();
    if (_state.root == State::Root::Emitter && holdsOnlyAnEmitter(*_state.effects[0]))
        root = _state.effects[0]->getEmitters()[0];
    const osg::ref_ptr options = new osgDB::Options(osgDbOptions);
    options->setPluginStringData("commentsFrom", _path.toStdString());

    // The nodes of a scene play a copy of their effect while some emitters are hidden.
    const std::set<int> solo = isScene() ? std::exchange(_solo, {}) : std::set<int>();
    if (!solo.empty()) giveEffectsToNodes();
    const RelativeImageNames names(*_state.scene, QFileInfo(path).absolutePath().toStdString());
    Diagnostics diagnostics = saveFile(*root, path.toStdString(), options);
    if (!solo.empty()) {
        _solo = solo;
        giveEffectsToNodes();
    }
    return diagnostics;
}

bool Document::write(const QString& path, const std::string& osgDbOptions) {
    report(writeCopy(path, osgDbOptions));
    return !hasErrors(_diagnostics);
}

bool Document::recover(const QString& snapshot, const QString& path, bool fitsFile) {
    std::optional<State> state = load(snapshot, {});
    if (!state) return false;
    state->isConverted = !fitsFile;
    _system.clear();
    _path = path;
    for (const osg::ref_ptr<Effect>& effect : state->effects)
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters()) moveToFolder(*emitter, folder());
    begin(*state, path);
    _undoStack.resetClean();
    notify(Change::Status);
    return true;
}

bool Document::savePacked(const QString& path) { return write(path, "WriteImageHint=IncludeData"); }

bool Document::saveAs(const QString& path) {
    if (!write(path, {})) return false;
    const std::string oldFolder = folder();
    watch(QFileInfo(path).absoluteFilePath());
    State saved = _state;
    saved.isConverted = false;
    if (saved.root == State::Root::Emitter && !holdsOnlyAnEmitter(*saved.effects[0])) saved.root = State::Root::Effect;
    if (folder() == oldFolder) {
        _state = saved;
    } else {
        for (osg::ref_ptr<Effect>& effect : saved.effects) {
            effect = osg::clone(effect.get(), osg::CopyOp::DEEP_COPY_OBJECTS);
            for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters()) moveToFolder(*emitter, folder());
        }
        apply(saved, Change::Structure);
    }
    _undoStack.setClean();
    notify(Change::Status);
    return true;
}

bool Document::saveEmitterAs(const QString& path) {
    report(saveFile(*selectedEffect().getEmitters().at(std::max(_state.selection.emitter, 0)), path.toStdString()));
    return !hasErrors(_diagnostics);
}

std::vector<osg::ref_ptr<ParticleNode>> Document::selectedNodes() const {
    std::vector<osg::ref_ptr<ParticleNode>> nodes;
    if (const Placement* const chosen = selectedPlacement()) nodes.push_back(chosen->node);
    for (const Placement& each : _state.nodes)
        if (each.effect == _state.selection.effect && &each != selectedPlacement()) nodes.push_back(each.node);
    if (nodes.empty()) nodes.push_back(_blank);
    return nodes;
}

void Document::select(const Selection& selection) {
    if (selection == _state.selection) return;
    if (selection.effect != _state.selection.effect && !_solo.empty()) setSolo({});
    _state.selection = selection;
    notify(Change::Selection);
}

void Document::edit(const QString& name, const std::function<Selection(Effect&, const Selection&)>& change,
                    Change kind) {
    if (_state.effects.empty())
        return report({{Diagnostic::Severity::Warning, "add an effect to the model first", {}, 0}});
    State after = _state;
    osg::ref_ptr<Effect>& effect = after.effects[after.selection.effect];
    effect = osg::clone(effect.get(), osg::CopyOp::DEEP_COPY_OBJECTS);
    after.selection = change(*effect, _state.selection);
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters())
        if (emitter->getDirectory().empty()) moveToFolder(*emitter, folder());
    Diagnostics diagnostics = effect->validate();
    if (hasErrors(diagnostics)) {
        for (Diagnostic& diagnostic : diagnostics)
            diagnostic.message = "the change was not made: " + diagnostic.message;
        notify(Change::Structure);
        return report(diagnostics);
    }
    commit(name, after, kind);
    report(selectedNodes()[0]->getDiagnostics());
}

void Document::setBackend(ParticleNode::Backend backend) {
    State after = _state;
    bool changes = false;
    for (Placement& each : after.nodes)
        if (each.effect == after.selection.effect) changes = std::exchange(each.backend, backend) != backend || changes;
    if (changes) commit("change the back end", after, Change::Structure);
}

void Document::refreshDiagnostics() {
    const Diagnostics diagnostics = selectedNodes()[0]->getDiagnostics();
    if (const std::string text = toString(diagnostics); text != std::exchange(_nodeDiagnostics, text))
        report(diagnostics);
}

void Document::setValue(const std::string& property, const Value& value, Change kind) {
    if (selectedPart().get(property) == value) return;
    edit(
        "change " + spacedName(property).toLower(),
        [&](Effect& effect, const Selection& selection) {
            partOf(effect, selection)->set(property, value);
            if (property == "do") dropDeadLinks(effect);
            return selection;
        },
        kind);
}

} // namespace editor
