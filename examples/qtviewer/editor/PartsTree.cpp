#include "editor/PartsTree.h"

#include "editor/Text.h"

#include <QMenu>
#include <QToolButton>
#include <QVBoxLayout>

namespace editor {
namespace {

QString titleOf(const Configurable& part, bool isEffect) {
    const QString name = qt(part.getName());
    if (const auto* module = dynamic_cast<const Module*>(&part))
        return qt(module->getType()) + (name.isEmpty() ? "" : ": " + name);
    return !name.isEmpty() ? name : isEffect ? "Effect" : "Emitter";
}

/// Each stage has a colour, in the tree and in the menu.
QIcon stageIcon(ModuleInfo::Stage stage) {
    QPixmap pixmap(6, 14);
    pixmap.fill(QColor::fromHsv(30 + 85 * static_cast<int>(stage), 150, 215));
    return pixmap;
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
    _duplicate = addEdit("Copy", "duplicate", duplicatePart);
    _up = addEdit("↑", "move up",
                  [](Effect& effect, const Selection& selection) { return movePart(effect, selection, -1); });
    _down = addEdit("↓", "move down",
                    [](Effect& effect, const Selection& selection) { return movePart(effect, selection, 1); });
    _remove = addEdit("Remove", "remove", removePart);
    _remove->setShortcut(QKeySequence::Delete);
    _remove->setShortcutContext(Qt::WidgetShortcut);

    connect(_tree, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item) _document.select(selectionOf(item));
    });
    connect(_tree, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) { toggle(item); });
    document.listen([this](Document::Change change) {
        if (change == Document::Change::File || change == Document::Change::Structure) rebuild();
        if (change != Document::Change::Status) refresh();
    });
    rebuild();
    refresh();
}

void PartsTree::addAddButton() {
    auto* menu = new QMenu(this);
    menu->addAction("Emitter", this, [this] { _document.edit("add an emitter", addEmitter); })
        ->setObjectName("add Emitter");
    menu->addSeparator();
    const QStringList stages{"When they are born", "How they start", "How they move", "How they look"};
    std::map<ModuleInfo::Stage, QMenu*> submenus;
    for (const ModuleInfo* type : Module::getTypes()) {
        QMenu*& submenu = submenus[type->stage];
        if (!submenu) submenu = menu->addMenu(stageIcon(type->stage), stages[static_cast<int>(type->stage)]);
        submenu->setToolTipsVisible(true);
        QAction* action = submenu->addAction(qt(type->name), this, [this, type] {
            _document.edit("add " + qt(type->name), [&](Effect& effect, const Selection& selection) {
                return addModule(effect, selection, type->name);
            });
        });
        action->setObjectName("add " + qt(type->name));
        action->setToolTip(plainToolTip(type->help));
    }
    auto* button = new QToolButton;
    button->setText("Add ");
    button->setMenu(menu);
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

void PartsTree::rebuild() {
    const QSignalBlocker quiet(_tree);
    _tree->clear();
    for (const osg::ref_ptr<Effect>& effect : _document.effects()) {
        auto* top = new QTreeWidgetItem(_tree);
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters()) {
            auto* branch = new QTreeWidgetItem(top);
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                (new QTreeWidgetItem(branch))->setIcon(0, stageIcon(module->getInfo()->stage));
        }
    }
    _tree->expandAll();
}

void PartsTree::refresh() {
    const QSignalBlocker quiet(_tree);
    for (QTreeWidgetItemIterator each(_tree); *each; ++each) {
        QTreeWidgetItem& item = **each;
        const Selection place = selectionOf(&item);
        const Configurable& part = *partOf(*_document.effects()[place.effect], place);
        item.setText(0, titleOf(part, place.emitter < 0));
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
