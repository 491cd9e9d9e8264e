#pragma once

#include "editor/Edits.h"

#include <osgParticleLesson/ParticleNode.h>

#include <QFileSystemWatcher>
#include <QTimer>
#include <QUndoStack>

#include <functional>

namespace editor {

/// The open file. Its effects are never changed: an edit replaces one with an edited copy, and undo puts it back.
/// An edit that would make an effect invalid is refused, so the document can always be played and saved.
class Document {
public:
    enum class Change {
        File,      ///< Another file, or a new one.
        Structure, ///< Anything may have changed.
        Value,     ///< One value, through the field that shows it.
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

    /// False if it has no file, if it was imported from its file, or if that is an emitter config and it has grown.
    bool fitsItsFile() const;
    const QString& path() const { return _path; }
    const Diagnostics& diagnostics() const { return _diagnostics; }
    QUndoStack& undoStack() { return _undoStack; }

    osg::Node* scene() const { return _state.scene; }
    const std::vector<osg::ref_ptr<Effect>>& effects() const { return _state.effects; }

    /// Those that play the selected effect. There is at least one.
    std::vector<osg::ref_ptr<ParticleNode>> selectedNodes() const;
    const Effect& selectedEffect() const { return *_state.effects[_state.selection.effect]; }
    const Configurable& selectedPart() const {
        return *partOf(*_state.effects[_state.selection.effect], _state.selection);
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
    void setValue(const std::string& property, const Value& value);

private:
    class Command;

    struct State {
        enum class Root { Effect, Emitter, Scene } root = Root::Effect;
        osg::ref_ptr<osg::Node> scene;
        std::vector<osg::ref_ptr<Effect>> effects;
        std::vector<std::pair<osg::ref_ptr<ParticleNode>, int>> nodes; ///< Each with the index of its effect.
        std::vector<ParticleNode::Backend> backends;                   ///< Of each node.
        Selection selection;
        bool isConverted = false; ///< From osgParticle.
    };

    static State stateOf(osg::Object& object);
    std::optional<State> load(const QString& path, const QString& system);
    void begin(const State& state, const QString& path);
    void apply(const State& state, Change kind);
    void report(Diagnostics diagnostics);
    void watch(const QString& path);
    void reload();
    void notify(Change change);

    State _state;
    QString _path;
    QString _system;
    QByteArray _bytesOnDisk;
    bool _holdsOriginal = false; ///< Whether the file has osgParticle's nodes, which a save would replace.
    Diagnostics _diagnostics;
    std::string _nodeDiagnostics;
    std::vector<std::function<void(Change)>> _listeners;
    QUndoStack _undoStack;
    QFileSystemWatcher _watcher;
    QTimer _reloadDelay;
};

} // namespace editor
