#pragma once

#include "ParticleWidget.h"
#include "editor/Document.h"

#include <QLabel>

namespace editor {

/// The widget, showing the document's scene with a grid and a list of its keys.
class Stage : public ParticleWidget {
public:
    explicit Stage(Document& document);

    void showGrid(bool shown);
    void showKeys(bool shown);
    void goHome();
    void setBackground(const QColor& color);

    /// Goes to a time, replaying what came before it.
    void seek(double time);

private:
    void follow(Document::Change change);
    void listKeys();

    Document& _document;
    osg::ref_ptr<osg::Group> _root = new osg::Group;
    osg::ref_ptr<osg::Group> _grid = new osg::Group;
    osg::Vec4d _preferredBackground;
    QLabel* _keys;
    bool _showsKeys = true;
};

} // namespace editor
