#include "editor/AddMenu.h"

#include "editor/Text.h"
#include "editor/document/Links.h"
#include "editor/fields/Controls.h"

#include <QWidgetAction>

#include <array>
#include <utility>

namespace editor {
namespace {

int groupOf(const ModuleInfo& type) { return isTrigger(type) ? 4 : static_cast<int>(type.stage); }

} // namespace

QIcon moduleIcon(const ModuleInfo& type) {
    QPixmap pixmap(6, 14);
    pixmap.fill(QColor::fromHsv(std::array{30, 115, 200, 285, 350}.at(groupOf(type)), 150, 215));
    return pixmap;
}

AddMenu::AddMenu(Document& document, QWidget* parent) : QMenu(parent) {
    setObjectName("add menu");
    setToolTipsVisible(true);
    _search->setPlaceholderText("Search");
    auto* searching = new QWidgetAction(this);
    searching->setDefaultWidget(_search);
    addAction(searching);
    _groups << addCommand(*this, "Emitter", [&document] { document.edit("add an emitter", addEmitter); });
    _groups[0]->setObjectName("add Emitter");
    for (const char* title : {"When they are born", "How they start", "How they move", "How they look", "Triggers"}) {
        QMenu* group = addMenu(title);
        group->setToolTipsVisible(true);
        _groups << group->menuAction();
    }
    for (const ModuleInfo* type : Module::getTypes()) {
        QAction& group = *_groups[1 + groupOf(*type)];
        group.setIcon(moduleIcon(*type));
        QAction* action = addCommand(*group.menu(), qt(type->name), [&document, type] {
            document.edit("add " + qt(type->name), [&](Effect& effect, const Selection& selection) {
                return addModule(effect, selection, type->name);
            });
        });
        action->setObjectName("add " + qt(type->name));
        action->setIcon(moduleIcon(*type));
        action->setToolTip(plainToolTip(type->help));
        action->setData(qt(type->help));
        _modules << action;
    }
    connect(_search, &QLineEdit::textChanged, this, [this](const QString& words) { search(words.trimmed()); });
    connect(_search, &QLineEdit::returnPressed, this, [this] {
        if (_found.isEmpty()) return;
        hide();
        _found[0]->trigger();
    });
    connect(this, &QMenu::aboutToShow, this, [this] {
        _search->clear();
        _search->setFocus();
    });
}

void AddMenu::search(const QString& words) {
    constexpr int mostFound = 14;
    for (QAction* action : std::exchange(_found, {})) removeAction(action);
    for (QAction* group : _groups) group->setVisible(words.isEmpty());
    for (const bool byName : {true, false})
        for (QAction* action : _modules)
            if (!words.isEmpty() && _found.size() < mostFound && !_found.contains(action) &&
                (byName ? action->text() : action->data().toString()).contains(words, Qt::CaseInsensitive))
                _found << action;
    addActions(_found);
}

} // namespace editor
