#pragma once

#include "editor/document/Edits.h"

#include "editor/document/Placements.h"

#include <QFileSystemWatcher>
#include <QTimer>
#include <QUndoStack>

#include <functional>
#include <set>

namespace editor {

/// The open file. Its effects are never changed: an edit replaces one with an edited copy, and undo puts it back.
/// An edit that would make an effect invalid is refused, so the document can always be played and saved.
class Document {
public:
    enum class Change {
        File,      ///< Another file, or a new one.
        Structure, ///< Anything may have changed.
        Value,     ///< One value, through the field that shows it.
        Handle,    ///< One value, through something other than its field.
        Place,     ///< Where the selected node stands, or which emitters are shown.
        Selection,
        Status ///< The diagnostics or the path.
    };

    Document();

    /// The listener must last as long as the document is used.
    void listen(std::function<void(Change)> listener) { _listeners.push_back(std::move(listener)); }

    void createNew();

    /// When these fail, diagnostics() says why, and the document and the files are as they were.
    /// `system` chooses among those of a script.
    bool open(const QString& path, const QString& system = {});
    bool saveAs(const QString& path);
    bool saveEmitterAs(const QString& path);

    /// Writes a copy that holds its textures and models. The document keeps its own file.
    bool savePacked(const QString& path);

    /// False if it has no file, if it was imported from its file, or if that is an emitter config and it has grown.
    bool fitsItsFile() const;
    const QString& path() const { return _path; }

    /// That of its file, or empty.
    std::string folder() const;
    void report(Diagnostics diagnostics);
    const Diagnostics& diagnostics() const { return _diagnostics; }
    QUndoStack& undoStack() { return _undoStack; }

    osg::Node* scene() const { return _state.scene; }
    const std::vector<osg::ref_ptr<Effect>>& effects() const { return _state.effects; }

    /// Those that play the selected effect. There is at least one. A model that has no effects yet gives a blank one.
    std::vector<osg::ref_ptr<ParticleNode>> selectedNodes() const;
    const Effect& selectedEffect() const {
        return _state.effects.empty() ? *_blank->getEffect() : *_state.effects[_state.selection.effect];
    }
    const Configurable& selectedPart() const {
        return *partOf(const_cast<Effect&>(selectedEffect()), _state.selection);
    }
    const Selection& selection() const { return _state.selection; }
    void select(const Selection& selection);

    /// `change` gets a copy of the selected effect, and returns what to select.
    void edit(const QString& name, const std::function<Selection(Effect&, const Selection&)>& change,
              Change kind = Change::Structure);

    /// For the nodes of the selected effect. It is saved only with a scene, because an effect file holds no node.
    void setBackend(ParticleNode::Backend backend);

    /// Shows what the selected node has found out in a frame, such as a missing collider, if that has changed.
    void refreshDiagnostics();

    /// Sets a property of the selected part. Quick changes to one property, as in a drag, are undone together.
    void setValue(const std::string& property, const Value& value, Change kind = Change::Value);

    /// Shows only those of the selected effect's emitters, or all if there are none. It is no edit.
    void setSolo(std::set<int> emitters);
    const std::set<int>& solo() const { return _solo; }

    // DocumentScene.cpp has these, which change the scene round the effects.

    bool isScene() const { return _state.root == State::Root::Scene; }
    const std::vector<Placement>& placements() const { return _state.nodes; }

    /// One of the selected effect's, or null if there is none.
    const Placement* selectedPlacement() const;
    void selectPlacement(std::size_t index);

    /// Makes it a scene of that model and of all that it has now.
    void addModel(const QString& path);

    /// Adds the effect of a file, or a new one if the path is empty, to that part of the scene.
    void addEffect(const QString& path, osg::Node& part);

    /// These need a selected placement that has a parent. Quick moves, as in a drag, are undone together.
    void place(const osg::Matrixd& matrix);
    void removePlacement();

private:
    class Command;

    struct State {
        enum class Root { Effect, Emitter, Scene } root = Root::Effect;
        osg::ref_ptr<osg::Node> scene;
        std::vector<osg::ref_ptr<Effect>> effects;
        std::vector<Placement> nodes;
        std::size_t node = 0; ///< The one that was selected last.
        Selection selection;
        bool isConverted = false; ///< From osgParticle, or from an effect to a scene.
    };

    static State stateOf(osg::Object& object);
    std::optional<State> load(const QString& path, const QString& system);
    void begin(const State& state, const QString& path);
    void apply(const State& state, Change kind);
    void commit(const QString& name, const State& state, Change kind);
    void giveEffectsToNodes();
    bool write(const QString& path, const std::string& osgDbOptions);
    void watchImages();
    void watch(const QString& path);
    void reload();
    void notify(Change change);

    State _state;
    QString _path;
    QString _system;
    QByteArray _bytesOnDisk;

    Diagnostics _diagnostics;
    std::string _nodeDiagnostics;
    std::vector<std::function<void(Change)>> _listeners;
    QUndoStack _undoStack;
    QFileSystemWatcher _watcher;
    QTimer _reloadDelay;
    QFileSystemWatcher _imageWatcher;
    QTimer _imageDelay;
    std::set<int> _solo;
    osg::ref_ptr<ParticleNode> _blank = new ParticleNode(new Effect);
};

} // namespace editor
