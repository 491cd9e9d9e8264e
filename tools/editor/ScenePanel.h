#pragma once

#include "editor/fields/Controls.h"
#include "editor/stage/Stage.h"

#include <QTreeWidget>

#include <array>

namespace editor {

/// The named parts of a model with the effects on them, and the numbers that place the selected part or effect.
class ScenePanel : public QWidget {
public:
    ScenePanel(Document& document, Stage& stage, const QString& dataFolder);

private:
    QToolButton* makeAddButton(const QString& dataFolder);
    void addBranch(osg::Node& node, QTreeWidgetItem* parent);
    void rebuild();
    /// The part of the model that is selected in the tree, or null.
    osg::Node* selectedPart() const;

    /// The matrix of what is selected in the tree, if that can be moved.
    std::optional<osg::Matrixd> selectedMatrix() const;

    void selectEffect();
    void showPlacement();
    void setNumber(std::size_t index, double value);

    Document& _document;
    QTreeWidget* _tree = new QTreeWidget;
    std::map<const QTreeWidgetItem*, osg::ref_ptr<osg::Node>> _parts;
    QToolButton* _add;
    QToolButton* _remove;
    QWidget* _numbers = new QWidget;
    std::array<NumberBox*, 7> _boxes{}; ///< The position, the turns round X, Y and Z, and the scale.
};

} // namespace editor
