#include "editor/PartsTree.h"

#include "editor/AddMenu.h"
#include "editor/Text.h"
#include "editor/document/Clipboard.h"
#include "editor/document/Links.h"
#include "editor/fields/Controls.h"

#include <osgParticleLesson/internal/Editing.h>

#include <osgDB/FileNameUtils>

#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace editor {
namespace {

/// Returns a part's text in the tree. Arrows in it show which emitter emits into which.
QString titleOf(const Effect& effect, const Configurable& part) {
    const QString name = qt(part.getName());
    if (const auto* module = dynamic_cast<const Module*>(&part)) {
        const std::string target =
            holdsNames(part, "target") ? part.get("target").text : osgDB::getSimpleFileName(part.get("file").text);
        return qt(module->getType()) + (name.isEmpty() ? "" : ": " + name) + (target.empty() ? "" : " → " + qt(target));
    }
    const auto* emitter = dynamic_cast<const EmitterConfig*>(&part);
    const std::string feeders = emitter ? joinNames(findFeeders(effect, *emitter)) : "";
    return (!name.isEmpty() ? name : emitter ? "Emitter" : "Effect") + (feeders.empty() ? "" : " ← " + qt(feeders));
}

/// Tells a branch from the others, whatever is added, removed or moved.
QString keyOf(const Document& document, const Selection& place) {
    if (place.emitter < 0) return QString::number(place.effect);
    const Effect::Emitters& all = document.effects()[place.effect]->getEmitters();
    const std::string& name = all[place.emitter]->getName();
    const auto namesakes = std::count_if(all.begin(), all.begin() + place.emitter,
                                         [&](const EmitterConfig* each) { return each->getName() == name; });
    return QString("%1/%2/").arg(place.effect).arg(namesakes) + qt(name);
}

constexpr int linkedEmitterItem = QTreeWidgetItem::UserType;

/// Shows the linked effect's emitters below a Link module's item.
void listLinked(QTreeWidgetItem& link, const EmitterConfig& holder) {
    const osg::ref_ptr<const Effect> linked = internal::findLinkedFile(holder).effect;
    const int count = linked ? static_cast<int>(linked->getEmitters().size()) : 0;
    while (link.childCount() > count) delete link.takeChild(count);
    for (int index = 0; index < count; ++index) {
        QTreeWidgetItem* const item =
            index < link.childCount() ? link.child(index) : new QTreeWidgetItem(&link, linkedEmitterItem);
        item->setText(0, titleOf(*linked, *linked->getEmitters()[index]));
        item->setForeground(0, Qt::gray);
        item->setToolTip(0, "Double-click to open the linked file");
    }
    link.setExpanded(true);
}

} // namespace

PartsTree::PartsTree(Document& document, const std::function<void(const QString&)>& open)
    : _document(document), _buttons(new QToolBar), _tree(new QTreeWidget) {
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(0);
    layout()->addWidget(_buttons);
    layout()->addWidget(_tree);
    _tree->setHeaderHidden(true);
    _tree->setIndentation(12);
    _tree->setContextMenuPolicy(Qt::ActionsContextMenu);

    addAddButton();
    const auto addEdit = [this](const QString& text, const QString& name,
                                const std::function<Selection(Effect&, const Selection&)>& change) {
        QAction* action =
            _buttons->addAction(spacedName(name.toStdString()), this, [=] { _document.edit(name, change); });
        action->setIconText(text);
        action->setObjectName(name);
        _tree->addAction(action);
        return action;
    };
    _duplicate = addEdit("Duplicate", "duplicate", duplicatePart);
    _up = addEdit("↑", "move up",
                  [](Effect& effect, const Selection& selection) { return movePart(effect, selection, -1); });
    _down = addEdit("↓", "move down",
                    [](Effect& effect, const Selection& selection) { return movePart(effect, selection, 1); });
    _remove = addEdit("Remove", "remove", removePart);
    _remove->setShortcut(QKeySequence::Delete);
    _remove->setShortcutContext(Qt::WidgetShortcut);
    addCommand(
        *_tree, "Copy", [this] { copySelection(_document); }, QKeySequence::Copy)
        ->setShortcutContext(Qt::WidgetShortcut);
    addCommand(
        *_tree, "Paste", [this] { paste(_document); }, QKeySequence::Paste)
        ->setShortcutContext(Qt::WidgetShortcut);

    _openLink = addCommand(*_tree, "Open the linked file",
                           [this, open] { open(qt(internal::findLinkedFile(*_document.selectedEmitter()).path)); });
    _openLink->setObjectName("open link");

    // Opening rebuilds the tree, so it waits until the click is over.
    connect(_tree, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem*) {
        if (_document.selectedPart().findProperty("file")) QTimer::singleShot(0, _openLink, &QAction::trigger);
    });
    connect(_tree, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item) _document.select(selectionOf(item));
    });
    connect(_tree, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) { toggle(item); });
    document.listen([this](Document::Change change) {
        if (change == Document::Change::File || change == Document::Change::Structure)
            rebuild(change != Document::Change::File);
        if (change != Document::Change::Status) refresh();
    });
    rebuild(false);
    refresh();
}

void PartsTree::addAddButton() {
    auto* button = new QToolButton;
    button->setText("Add ");
    button->setObjectName("add");
    button->setMenu(new AddMenu(_document, this));
    button->setPopupMode(QToolButton::InstantPopup);
    _buttons->addWidget(button);
}

Selection PartsTree::selectionOf(const QTreeWidgetItem* item) const {
    std::vector<int> path;
    for (; item->parent(); item = item->parent())
        path.insert(path.begin(), item->parent()->indexOfChild(const_cast<QTreeWidgetItem*>(item)));
    path.resize(2, -1);
    return {_tree->indexOfTopLevelItem(const_cast<QTreeWidgetItem*>(item)), path[0], path[1]};
}

void PartsTree::toggle(QTreeWidgetItem* item) {
    const bool enabled = item->checkState(0) == Qt::Checked;
    _document.select(selectionOf(item));
    _document.setValue("enabled", enabled);
}

/// With `keepsBranches`, each branch stays open or closed; it is matched by its key. A new
/// emitter's branch is open only if that is the document's only emitter.
void PartsTree::rebuild(bool keepsBranches) {
    const QSignalBlocker quiet(_tree);
    std::map<QString, bool> wasOpen;
    for (QTreeWidgetItemIterator each(_tree); keepsBranches && *each; ++each)
        wasOpen[(*each)->data(0, Qt::UserRole).toString()] = (*each)->isExpanded();
    const int scroll = keepsBranches ? _tree->verticalScrollBar()->value() : 0;
    const auto restore = [&](QTreeWidgetItem& item, const QString& key, bool isUsuallyOpen) {
        item.setData(0, Qt::UserRole, key);
        item.setExpanded(wasOpen.count(key) > 0 ? wasOpen[key] : isUsuallyOpen);
    };
    _tree->clear();
    for (const osg::ref_ptr<Effect>& effect : _document.effects()) {
        auto* top = new QTreeWidgetItem(_tree);
        const int index = _tree->topLevelItemCount() - 1;
        restore(*top, keyOf(_document, {index}), true);
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters()) {
            auto* branch = new QTreeWidgetItem(top);
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                (new QTreeWidgetItem(branch))->setIcon(0, moduleIcon(*module->getInfo()));
            restore(*branch, keyOf(_document, {index, top->childCount() - 1}),
                    effect->getEmitters().size() == 1 && _document.effects().size() == 1);
        }
    }
    _tree->doItemsLayout();
    _tree->verticalScrollBar()->setValue(scroll);
}

void PartsTree::refresh() {
    setEnabled(!_document.effects().empty());
    const QSignalBlocker quiet(_tree);
    for (QTreeWidgetItemIterator each(_tree); *each; ++each) {
        QTreeWidgetItem& item = **each;
        if (item.type() == linkedEmitterItem) continue;
        const Selection place = selectionOf(&item);
        const Configurable& part = *partOf(*_document.effects()[place.effect], place);
        if (place.module < 0) item.setData(0, Qt::UserRole, keyOf(_document, place));
        item.setText(0, titleOf(*_document.effects()[place.effect], part));
        if (part.findProperty("file"))
            listLinked(item, *_document.effects()[place.effect]->getEmitters()[place.emitter]);
        if (place.emitter >= 0) item.setCheckState(0, part.get("enabled").toFlag() ? Qt::Checked : Qt::Unchecked);
        if (!(place == _document.selection())) continue;
        _tree->setCurrentItem(&item);
        const QTreeWidgetItem* parent = item.parent();
        _openLink->setEnabled(parent && !internal::findLinkedFile(*_document.selectedEmitter()).path.empty());
        _duplicate->setEnabled(parent);
        _remove->setEnabled(parent);
        _up->setEnabled(parent && parent->indexOfChild(&item) > 0);
        _down->setEnabled(parent && parent->indexOfChild(&item) + 1 < parent->childCount());
    }
}

} // namespace editor
