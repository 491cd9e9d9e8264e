#include "editor/PartsTree.h"

#include "editor/AddMenu.h"
#include "editor/Text.h"
#include "editor/document/Clipboard.h"
#include "editor/document/Links.h"
#include "editor/fields/Controls.h"

#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace editor {
namespace {

/// Returns a part's text in the tree. Arrows in it show which emitter emits into which.
QString titleOf(const Effect& effect, const Configurable& part) {
    const QString name = qt(part.getName());
    if (const auto* module = dynamic_cast<const Module*>(&part)) {
        const std::string target = holdsNames(part, "target") ? part.get("target").text : "";
        return qt(module->getType()) + (name.isEmpty() ? "" : ": " + name) + (target.empty() ? "" : " → " + qt(target));
    }
    const auto* emitter = dynamic_cast<const EmitterConfig*>(&part);
    const std::string feeders = emitter ? joinNames(findFeeders(effect, *emitter)) : "";
    return (!name.isEmpty() ? name : emitter ? "Emitter" : "Effect") + (feeders.empty() ? "" : " ← " + qt(feeders));
}

} // namespace

PartsTree::PartsTree(Document& document) : _document(document), _buttons(new QToolBar), _tree(new QTreeWidget) {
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

/// With `keepsBranches`, each branch stays open or closed; it is matched by its name, or else by its index. A new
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
        const QString key = QString::number(_tree->topLevelItemCount());
        restore(*top, key, true);
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters()) {
            auto* branch = new QTreeWidgetItem(top);
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                (new QTreeWidgetItem(branch))->setIcon(0, moduleIcon(*module->getInfo()));
            restore(*branch,
                    key + "/" +
                        (emitter->getName().empty() ? QString::number(top->childCount()) : qt(emitter->getName())),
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
        const Selection place = selectionOf(&item);
        const Configurable& part = *partOf(*_document.effects()[place.effect], place);
        item.setText(0, titleOf(*_document.effects()[place.effect], part));
        if (place.emitter >= 0) item.setCheckState(0, part.get("enabled").toFlag() ? Qt::Checked : Qt::Unchecked);
        if (!(place == _document.selection())) continue;
        _tree->setCurrentItem(&item);
        const QTreeWidgetItem* parent = item.parent();
        _duplicate->setEnabled(parent);
        _remove->setEnabled(parent);
        _up->setEnabled(parent && parent->indexOfChild(&item) > 0);
        _down->setEnabled(parent && parent->indexOfChild(&item) + 1 < parent->childCount());
    }
}

} // namespace editor
