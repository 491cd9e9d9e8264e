#include "editor/ScenePanel.h"

#include "editor/Text.h"

#include <osgParticleLesson/Scene.h>

#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QMenu>

#include <algorithm>

namespace editor {
namespace {

/// Returns the matrix's rotation as angles in degrees, about X, then Y and then Z.
osg::Vec3d anglesOf(const osg::Matrixd& matrix) {
    const osg::Matrixd turn(osg::Matrixd::orthoNormal(matrix));
    const bool isLocked = std::abs(turn(0, 2)) > 1.0 - 1e-9;
    osg::Vec3d angles(isLocked ? std::atan2(-turn(2, 1), turn(1, 1)) : std::atan2(turn(1, 2), turn(2, 2)),
                      std::asin(std::clamp(-turn(0, 2), -1.0, 1.0)),
                      isLocked ? 0.0 : std::atan2(turn(0, 1), turn(0, 0)));
    for (double& angle : angles._v) angle = std::round(osg::RadiansToDegrees(angle) * 1e6) / 1e6 + 0.0;
    return angles;
}

} // namespace

ScenePanel::ScenePanel(Document& document, Stage& stage, const QString& dataFolder)
    : _document(document), _add(makeAddButton(dataFolder)),
      _remove(
          toolButton("Remove", "Take the selected effect out of the scene", [this] { _document.removePlacement(); })) {
    _remove->setObjectName("remove effect");
    _tree->setObjectName("parts");
    _tree->setHeaderHidden(true);
    _tree->setIndentation(12);
    for (std::size_t index = 0; index < _boxes.size(); ++index) {
        _boxes.at(index) =
            new NumberBox(1.0, index == 6 ? 1e-6 : -1e9, 1e9, [this, index](double value) { setNumber(index, value); });
        _boxes.at(index)->setObjectName("placement");
    }
    QComboBox* mode = choiceBox({"No dragger", "Drag to move", "Drag to turn"}, 1,
                                [&stage](int index) { stage.setDraggerMode(static_cast<Draggers::Mode>(index)); });
    mode->setObjectName("dragger");
    auto* form = new QFormLayout(_numbers);
    form->setContentsMargins(4, 0, 4, 4);
    form->setVerticalSpacing(3);
    form->addRow("At (m)", row({_boxes[0], _boxes[1], _boxes[2]}));
    form->addRow("Turn (°)", row({_boxes[3], _boxes[4], _boxes[5]}));
    form->addRow("Scale", row({_boxes[6], mode}));

    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(3);
    layout()->addWidget(row({_add, _remove}));
    layout()->addWidget(_tree);
    layout()->addWidget(_numbers);
    connect(_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item && item->data(0, Qt::UserRole).isValid())
            _document.selectPlacement(item->data(0, Qt::UserRole).toUInt());
        else showPlacement();
    });
    document.listen([this](Document::Change change) {
        if (change == Document::Change::File || change == Document::Change::Structure) rebuild();
        if (change == Document::Change::Selection) selectEffect();
        if (change != Document::Change::Status) showPlacement();
    });
    rebuild();
    showPlacement();
}

QToolButton* ScenePanel::makeAddButton(const QString& dataFolder) {
    const auto add = [this](const QString& path) {
        // If an effect is selected, the new one goes on the same part of the model.
        const QTreeWidgetItem* item = _tree->currentItem();
        while (item && _parts.count(item) == 0) item = item->parent();
        _document.addEffect(path, item ? *osg::ref_ptr(_parts[item]) : *_document.scene());
    };
    auto* menu = new QMenu(this);
    addCommand(*menu, "A new one", [add] { add({}); })->setObjectName("place new");
    addCommand(*menu, "From a file…", [this, add] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Add an effect", qt(_document.folder()));
            !path.isEmpty())
            add(path);
    });
    menu->addSeparator();
    for (const QFileInfo& file : QDir(dataFolder + "/effects").entryInfoList({"*.osgt"}, QDir::Files, QDir::Name))
        addCommand(*menu, file.completeBaseName(), [add, file] {
            add(file.absoluteFilePath());
        })->setObjectName("place " + file.completeBaseName());
    auto* button = new QToolButton;
    button->setObjectName("add effect");
    button->setText("Add an effect ");
    button->setToolTip("Put an effect on the selected part of the model");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void ScenePanel::addBranch(osg::Node& node, QTreeWidgetItem* parent) {
    const std::vector<Placement>& placements = _document.placements();
    const auto placed =
        std::find_if(placements.begin(), placements.end(), [&](const Placement& each) { return each.node == &node; });
    QTreeWidgetItem* item = parent;
    if (placed != placements.end()) {
        const std::string& name = _document.effects()[placed->effect]->getName();
        item = new QTreeWidgetItem(parent, {"✦ " + (name.empty() ? "Effect" : qt(name))});
        item->setData(0, Qt::UserRole, static_cast<int>(placed - placements.begin()));
    } else if (!node.getName().empty() &&
               !dynamic_cast<ParticleNode*>(node.getNumParents() > 0 ? node.getParent(0) : nullptr) &&
               parent->text(0) != qt(node.getName())) {
        _parts[item = new QTreeWidgetItem(parent, {qt(node.getName())})] = &node;
    }
    for (unsigned int child = 0; node.asGroup() && child < node.asGroup()->getNumChildren(); ++child)
        addBranch(*node.asGroup()->getChild(child), item);
}

void ScenePanel::rebuild() {
    const QSignalBlocker quiet(_tree);
    _tree->clear();
    _parts.clear();
    _add->setEnabled(_document.isScene() && _document.scene()->asGroup() &&
                     !dynamic_cast<ParticleNode*>(_document.scene()));
    addBranch(
        *_document.scene(),
        new QTreeWidgetItem(_tree, {_add->isEnabled() ? "The whole scene" : "File → Add a model makes this a scene"}));
    _tree->expandAll();
    selectEffect();
}

osg::Node* ScenePanel::selectedPart() const {
    const auto part = _parts.find(_tree->currentItem());
    return part == _parts.end() ? nullptr : part->second.get();
}

std::optional<osg::Matrixd> ScenePanel::selectedMatrix() const {
    if (osg::Node* const part = selectedPart()) {
        const osg::MatrixTransform* const transform = findTransformOf(*part);
        return transform ? transform->getMatrix() : osg::Matrixd();
    }
    const Placement* const placement = _document.selectedPlacement();
    const bool isEffect = _tree->currentItem() && _tree->currentItem()->data(0, Qt::UserRole).isValid();
    return isEffect && placement && placement->parent ? std::optional(placement->matrix) : std::nullopt;
}

void ScenePanel::selectEffect() {
    const Placement* const placement = _document.selectedPlacement();
    const QSignalBlocker quiet(_tree);
    for (QTreeWidgetItemIterator each(_tree); placement && *each; ++each)
        if ((*each)->data(0, Qt::UserRole) == static_cast<int>(placement - _document.placements().data()))
            _tree->setCurrentItem(*each);
}

void ScenePanel::showPlacement() {
    const std::optional<osg::Matrixd> matrix = selectedMatrix();
    const Placement* const placement = _document.selectedPlacement();
    _numbers->setEnabled(matrix.has_value());
    _remove->setEnabled(matrix && !selectedPart() && takesAnyChild(*placement->parent) &&
                        findParticleNodes(*placement->node).size() == 1);
    const osg::Matrixd shown = matrix.value_or(osg::Matrixd());
    const osg::Vec3d angles = anglesOf(shown);
    for (int index = 0; index < 7; ++index) {
        const QSignalBlocker quiet(_boxes.at(index));
        _boxes.at(index)->setValue(index < 3   ? shown(3, index)
                                   : index < 6 ? angles[index - 3]
                                               : toDigits(shown.getScale().x(), 9));
    }
}

void ScenePanel::setNumber(std::size_t index, double value) {
    const std::optional<osg::Matrixd> before = selectedMatrix();
    if (!before) return;
    osg::Matrixd matrix = *before;
    if (index < 3) {
        matrix(3, static_cast<int>(index)) = value;
    } else if (index == 6) {
        matrix.preMultScale(osg::Vec3d(1.0, 1.0, 1.0) * (value / matrix.getScale().x()));
    } else {
        const auto angle = [this](std::size_t box) { return osg::DegreesToRadians(_boxes.at(box)->value()); };
        matrix = osg::Matrixd::scale(matrix.getScale()) *
                 osg::Matrixd::rotate(angle(3), osg::X_AXIS, angle(4), osg::Y_AXIS, angle(5), osg::Z_AXIS) *
                 osg::Matrixd::translate(matrix.getTrans());
    }
    if (selectedPart()) _document.placePart(*selectedPart(), matrix);
    else _document.place(matrix);
}

} // namespace editor
