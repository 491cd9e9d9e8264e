#pragma once

#include "editor/document/Edits.h"

#include "editor/document/PartMoves.h"
#include "editor/document/Placements.h"

#include <QCoreApplication>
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
        File,      ///< Another file was opened, or a new one was started.
        Structure, ///< Anything may have changed.
        Value,     ///< One value was changed in its field.
        Handle,    ///< One value was changed outside its field, as by dragging a handle.
        Place,     ///< The selected node was moved, or the set of shown emitters changed.
        Selection,
        Status ///< The diagnostics or the path changed.
    };

    Document();

    /// The listener must last as long as the document is used.
    void listen(std::function<void(Change)> listener) { _listeners.push_back(std::move(listener)); }

    void createNew();

    /// When opening or saving fails, diagnostics() says why, and the document and the files are unchanged. `system`
    /// names the particle system to open from a script.
    bool open(const QString& path, const QString& system = {});
    bool saveAs(const QString& path);
    bool saveEmitterAs(const QString& path);

    /// Writes a copy that holds its textures and models. The document keeps its own file.
    bool savePacked(const QString& path);

    /// Writes all that the document holds, and changes neither it nor its diagnostics.
    Diagnostics saveSnapshot(const QString& path) { return writeCopy(path, {}); }

    /// Opens a snapshot as unsaved work on the file at `path`, which may be empty. `fitsFile` is what fitsItsFile()
    /// gave.
    bool recover(const QString& snapshot, const QString& path, bool fitsFile);

    /// Whether the document can be saved over its own file. It cannot if it has no file, if it was imported or
    /// converted, or if the file is an emitter config and the document now holds more than one emitter config can.
    bool fitsItsFile() const;
    const QString& path() const { return _path; }

    /// Returns the folder of the document's file, or the working folder if it has no file. Paths are relative to it.
    std::string folder() const;
    void report(Diagnostics diagnostics);
    const Diagnostics& diagnostics() const { return _diagnostics; }
    QUndoStack& undoStack() { return _undoStack; }

    osg::Node* scene() const { return _state.scene; }
    const std::vector<osg::ref_ptr<Effect>>& effects() const { return _state.effects; }

    /// Returns the nodes that play the selected effect. There is always one: a model with no effects gives a blank
    /// node.
    std::vector<osg::ref_ptr<ParticleNode>> selectedNodes() const;
    const Effect& selectedEffect() const {
        return _state.effects.empty() ? *_blank->getEffect() : *_state.effects[_state.selection.effect];
    }
    const Configurable& selectedPart() const {
        return *partOf(const_cast<Effect&>(selectedEffect()), _state.selection);
    }
    /// Null if the effect itself is selected.
    const EmitterConfig* selectedEmitter() const {
        return _state.selection.emitter < 0 ? nullptr : selectedEffect().getEmitters()[_state.selection.emitter].get();
    }
    const Selection& selection() const { return _state.selection; }
    void select(const Selection& selection);

    /// Makes an edit that can be undone. `change` gets a copy of the selected effect, and returns what to select.
    void edit(const QString& name, const std::function<Selection(Effect&, const Selection&)>& change,
              Change kind = Change::Structure);

    /// Sets the back end of the selected effect's nodes. It is saved only with a scene, because an effect file holds no
    /// node.
    void setBackend(ParticleNode::Backend backend);

    /// Reports the selected node's diagnostics if they have changed. Some, such as a missing collider, arise only in a
    /// frame.
    void refreshDiagnostics();

    /// Sets a property of the selected part. Quick changes to one property, as in a drag, are undone together.
    void setValue(const std::string& property, const Value& value, Change kind = Change::Value);

    /// Shows only these emitters of the selected effect, or all of them if the set is empty. This is not an edit.
    void setSolo(std::set<int> emitters);
    const std::set<int>& solo() const { return _solo; }

    // The following functions place effects in a scene. DocumentScene.cpp defines them.

    bool isScene() const { return _state.root == State::Root::Scene; }
    const std::vector<Placement>& placements() const { return _state.nodes; }

    /// Returns the selected placement of the selected effect, or null if the effect has none.
    const Placement* selectedPlacement() const;
    void selectPlacement(std::size_t index);

    /// Turns the document into a scene that holds the model and all that the document had.
    void addModel(const QString& path);

    /// Adds the effect of a file, or a new one if the path is empty, to that part of the scene.
    void addEffect(const QString& path, osg::Node& part);

    /// Moving and removing need a selected placement that has a parent. Quick moves, as in a drag, are undone together.
    void place(const osg::Matrixd& matrix);
    void removePlacement();

    /// Gives a part of the model that matrix, in a new transform above it if it has none.
    void placePart(osg::Node& part, const osg::Matrixd& matrix);

    /// Sets a parameter of the selected effect's nodes. In a scene that is an edit, because a scene saves its nodes.
    void setParameter(const std::string& name, double value);

private:
    class Command;

    struct State {
        enum class Root { Effect, Emitter, Scene } root = Root::Effect;
        osg::ref_ptr<osg::Node> scene;
        std::vector<osg::ref_ptr<Effect>> effects;
        std::vector<Placement> nodes;
        std::vector<PartMove> partMoves;
        std::size_t node = 0; ///< The index in `nodes` of the placement that was selected last.
        Selection selection;
        bool isConverted = false; ///< Whether it came from osgParticle, or was an effect and is now a scene.
    };

    static State stateOf(osg::Object& object);
    std::optional<State> load(const QString& path, const QString& system);
    void begin(const State& state, const QString& path);
    void apply(const State& state, Change kind);
    void commit(const QString& name, const State& state, Change kind);
    void giveEffectsToNodes();
    Diagnostics writeCopy(const QString& path, const std::string& osgDbOptions);
    bool write(const QString& path, const std::string& osgDbOptions);
    void watchUsedFiles();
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
    QTimer _reloadDelay{QCoreApplication::instance()};
    QFileSystemWatcher _usedFileWatcher;
    QTimer _usedFileDelay{QCoreApplication::instance()};
    std::set<int> _solo;
    osg::ref_ptr<ParticleNode> _blank = new ParticleNode(new Effect);
};

} // namespace editor
