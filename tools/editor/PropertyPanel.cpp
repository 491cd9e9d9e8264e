#include "editor/PropertyPanel.h"

#include "editor/Text.h"
#include "editor/document/Links.h"
#include "editor/fields/Controls.h"
#include "editor/fields/DeclarationRows.h"
#include "editor/fields/Fields.h"
#include "editor/fields/Thumbnails.h"

#include <QEvent>
#include <QLineEdit>
#include <QScrollArea>

namespace editor {
namespace {

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    label->setContentsMargins(0, 6, 0, 0);
    return label;
}

std::string describeRange(const PropertyInfo& info) {
    if (info.defaultValue.numbers.empty() || info.maximum >= 1e9) return {};
    if (info.type == PropertyInfo::Type::Color || info.type == PropertyInfo::Type::Colors)
        return " Full is 1, and the most is " + Value(info.maximum).toString() + ".";
    return " From " + Value(info.minimum).toString() + " to " + Value(info.maximum).toString() + ".";
}

} // namespace

PropertyPanel::PropertyPanel(Document& document) : _document(document), _help(plainLabel({})) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setWidget(new QWidget);
    area->widget()->setLayout(_layout);
    _layout->setSpacing(3);
    _help->setObjectName("help");
    _help->setWordWrap(true);
    _help->setAlignment(Qt::AlignTop);
    _help->setFixedHeight(3 * fontMetrics().lineSpacing() + 8);
    _help->setStyleSheet("background: palette(base); padding: 3px");
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->addWidget(area);
    layout()->addWidget(_help);
    document.listen([this](Document::Change change) {
        if (change == Document::Change::Status || change == Document::Change::Place) return;

        // A trigger's reaction decides which targets it may have.
        const bool isSame = change == Document::Change::Value &&
                            findShownProperties(_document.selectedPart()) == _shown &&
                            _reaction == _document.selectedPart().get("do").text;
        isSame ? showTexture() : rebuild();
    });
    rebuild();
}

bool PropertyPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Enter) _help->setText(watched->property("help").toString());
    return false;
}

void PropertyPanel::showTexture() {
    const int emitter = _document.selection().emitter;
    const bool isWanted =
        emitter >= 0 && (_document.selection().module < 0 || _document.selectedPart().findProperty("columns"));
    const QPixmap picture = isWanted ? texturePreview(*_document.selectedEffect().getEmitters()[emitter]) : QPixmap();
    _texture->setPixmap(picture);
    _texture->setVisible(!picture.isNull());
}

void PropertyPanel::rebuild() {
    clearLayout(*_layout);
    setEnabled(!_document.effects().empty());
    addHeading();
    _layout->addWidget(_texture = new QLabel);
    _texture->setObjectName("texture preview");
    _texture->setAlignment(Qt::AlignCenter);
    showTexture();
    _shown = findShownProperties(_document.selectedPart());
    _reaction = _document.selectedPart().get("do").text;
    for (const PropertyInfo* info : _shown.usual) addProperty(*info);
    if (!_shown.rare.empty()) {
        QToolButton* more = toolButton(_showsRare ? "▾ Fewer" : QString("▸ %1 more").arg(_shown.rare.size()),
                                       "Show or hide the fields that are seldom needed", [this] {
                                           _showsRare = !_showsRare;
                                           rebuild();
                                       });
        more->setObjectName("more");
        more->setAutoRaise(true);
        _layout->addWidget(more);
    }
    for (const PropertyInfo* info : _shown.rare)
        if (_showsRare) addProperty(*info);
    if (_document.selection().emitter < 0) {
        _layout->addWidget(headingLabel("Parameters"));
        _layout->addWidget(parameterRows(_document));
        _layout->addWidget(headingLabel("Keys"));
        _layout->addWidget(keyRows(_document));
    }
    _layout->addStretch();
}

void PropertyPanel::addHeading() {
    const Configurable& part = _document.selectedPart();
    const auto* module = dynamic_cast<const Module*>(&part);
    auto* name = new QLineEdit(qt(part.getName()));
    name->setObjectName("name");
    name->setPlaceholderText("Name");
    connect(name, &QLineEdit::editingFinished, this, [this, name] {
        if (name->text() == qt(_document.selectedPart().getName())) return;
        _document.edit(
            "rename",
            [&](Effect& effect, const Selection& selection) {
                renamePart(effect, selection, name->text().toStdString());
                return selection;
            },
            Document::Change::Value);
    });
    QLabel* kind = headingLabel(module                              ? qt(module->getType())
                                : _document.selection().emitter < 0 ? "Effect"
                                                                    : "Emitter");
    kind->setContentsMargins({});
    _layout->addWidget(row({kind, name}));
    _help->setText(qt(module ? module->getInfo()->help : "Point at a field to read what it does."));
}

void PropertyPanel::addProperty(const PropertyInfo& info) {
    const Configurable& part = _document.selectedPart();
    FieldContext context{info};
    context.makeParameter = [this, &info](std::size_t component, double value) {
        makeParameter(info, component, value);
    };
    context.words = [this, &info] {
        QStringList words;
        for (const std::string& word :
             internal::findFormulaWords(_document.selectedEffect(), _document.selectedEmitter(), info))
            words << qt(word);
        return words;
    };
    context.read = [this, &info](const std::string& text) {
        return internal::readTyped(text, _document.selectedEffect(), _document.selectedEmitter(), info);
    };
    const int emitter = _document.selection().emitter;
    if (emitter >= 0) context.directory = qt(_document.selectedEffect().getEmitters()[emitter]->getDirectory());
    if (holdsNames(part, info.name))
        context.names =
            findCandidates(_document.selectedEffect(), emitter, dynamic_cast<const Module&>(part), info.name);

    QWidget* field = createField(part.get(info.name), context,
                                 [this, &info](const Value& value) { _document.setValue(info.name, value); });
    field->setObjectName(qt(info.name));
    const std::string help = info.help + describeRange(info);
    field->setToolTip(plainToolTip(help));
    const QString unit =
        info.unit == "particles" ? QString() : qt(info.unit).replace("^2", "²").replace("degrees", "°");
    QLabel* label = plainLabel(spacedName(info.name) + (unit.isEmpty() ? "" : " (" + unit + ")"));
    label->setToolTip(field->toolTip());

    // A curve takes the panel's whole width.
    const bool isWide = field->findChild<QWidget*>("curve");
    auto* line = new QWidget;
    auto* box = new QBoxLayout(isWide ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, line);
    box->setContentsMargins({});
    box->setSpacing(3);
    if (!isWide) label->setFixedWidth(fontMetrics().horizontalAdvance("Per second (1/s)"));
    label->setWordWrap(true);
    box->addWidget(label);
    box->addWidget(field, 1);
    line->setProperty("help", qt(help));
    line->installEventFilter(this);
    _layout->addWidget(line);
}

void PropertyPanel::makeParameter(const PropertyInfo& info, std::size_t component, double value) {
    _document.edit("use a parameter", [&](Effect& effect, const Selection& selection) {
        const double reach = value == 0.0 ? 10.0 : 4.0 * std::abs(value);
        Configurable& part = *partOf(effect, selection);
        Value numbers = part.get(info.name);
        const std::string suffix = numbers.numbers.size() == 1
                                       ? ""
                                       : std::string("_") + (numbers.numbers.size() == 3 ? "xyz" : "rgba")[component];
        const Parameter parameter{info.name + suffix,
                                  value,
                                  std::max(info.minimum, value > 0.0 ? 0.0 : -reach),
                                  std::min(info.maximum, reach),
                                  {}};
        numbers.numbers[component] = Scalar::parameter(addParameter(effect, parameter));
        part.set(info.name, numbers);
        return selection;
    });
}

} // namespace editor
