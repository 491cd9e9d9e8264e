#pragma once

#include "ParticleWidget.h"
#include "editor/stage/Draggers.h"
#include "editor/stage/Guides.h"
#include "editor/stage/Preview.h"
#include "support/Outdoors.h"

#include <QLabel>

#include <osgParticleLesson/internal/RealTime.h>

namespace editor {

/// The editor's 3D view, which shows the document's scene as a Preview describes. The camera travels with the scene.
class Stage : public ParticleWidget {
public:
    explicit Stage(Document& document);

    const Preview& preview() const { return _preview; }
    void setPreview(const Preview& preview);
    std::function<void()> previewChanged;

    void showGrid(bool shown);
    void showKeys(bool shown);
    void showGuides(bool shown) { _guides->setVisible(shown); }
    void showDraggers(bool shown) { _draggers->setNodeMask(shown ? ~0U : 0U); }
    void setDraggerMode(Draggers::Mode mode);
    void goHome();
    void setBackground(const QColor& color);

    /// Goes to a time, replaying what came before it.
    void seek(double time);

protected:
    double realTime() const override { return internal::realTime(); }
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Travel;

    void follow(Document::Change change);
    void moveIfTrailsNeedIt();
    void arrange();
    void givePaths();
    void listKeys();
    double distance() const { return (view().eye - view().target).length(); }

    Document& _document;
    Preview _preview;
    osg::ref_ptr<particleTools::Outdoors> _root = new particleTools::Outdoors;
    osg::ref_ptr<osg::MatrixTransform> _mover = new osg::MatrixTransform; ///< Its first child is the document's scene.
    osg::ref_ptr<osg::MatrixTransform> _grid = new osg::MatrixTransform;
    osg::ref_ptr<osg::Group> _copies = new osg::Group;
    osg::ref_ptr<Draggers> _draggers;
    osg::Vec4d _preferredBackground;
    osg::Vec4d _background;
    double _homeDistance = 1.0;
    float _gridSpacing = 1.0F;
    bool _showsGrid = true;
    bool _hadTrails = false;
    bool _hasMoved = false; ///< Whether the preview has moved the scene since the file was opened.
    bool _hasNewPreview = false;
    Guides* _guides;
    QLabel* _keys;
    bool _showsKeys = true;
};

} // namespace editor
