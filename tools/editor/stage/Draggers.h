#pragma once

#include "editor/document/Document.h"

#include <osgManipulator/Dragger>

namespace editor {

/// osgManipulator's draggers, on the selected effect of a scene. Put it beside the document's scene.
class Draggers : public osg::MatrixTransform {
public:
    enum class Mode { Hidden, Move, Turn };

    explicit Draggers(Document& document);

    void setMode(Mode mode) { _mode = mode; }

    /// Applies a drag to the document, or else moves the draggers to the selection. Call it between frames. `size` is
    /// the draggers' length in metres.
    void follow(double size);

protected:
    ~Draggers() override = default;

private:
    struct Listener;

    Document& _document;
    Mode _mode = Mode::Move;
    osg::ref_ptr<osgManipulator::Dragger> _mover;
    osg::ref_ptr<osgManipulator::Dragger> _turner;
    bool _isDragged = false;
    bool _hasMoved = false;
};

} // namespace editor
