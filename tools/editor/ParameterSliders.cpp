#include "editor/ParameterSliders.h"

#include "editor/Text.h"

namespace editor {
namespace {

constexpr int sliderSteps = 1000;

} // namespace

ParameterSliders::ParameterSliders(Document& document, std::function<void()> redraw)
    : _document(document), _redraw(std::move(redraw)) {
    setLayout(new QGridLayout);
    layout()->setSpacing(3);
    document.listen([this](Document::Change change) {
        const bool editsDeclarations = change == Document::Change::Value && _document.selection().emitter < 0;
        if (editsDeclarations || change == Document::Change::File || change == Document::Change::Structure ||
            change == Document::Change::Selection)
            rebuild();
    });
    rebuild();
}

void ParameterSliders::rebuild() {
    auto& grid = *static_cast<QGridLayout*>(layout());
    clearLayout(grid);
    _rows.clear();
    for (const Parameter& parameter : _document.selectedEffect().getAllParameters()) {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setObjectName(qt(parameter.name));
        slider->setRange(0, sliderSteps);
        slider->setPageStep(sliderSteps / 10);
        connect(slider, &QSlider::valueChanged, this, [this, parameter](int step) {
            steer(parameter.name,
                  toDigits(parameter.minimum + (parameter.maximum - parameter.minimum) * step / sliderSteps, 9));
        });
        auto* box = new NumberBox(parameter.value, parameter.minimum, parameter.maximum,
                                  [this, parameter](double value) { steer(parameter.name, value); });
        box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        int column = 0;
        for (QWidget* widget : std::initializer_list<QWidget*>{plainLabel(qt(parameter.name)), slider, box}) {
            widget->setToolTip(plainToolTip(parameter.help));
            grid.addWidget(widget, static_cast<int>(_rows.size()), column++);
        }
        _rows.push_back({parameter, slider, box});
    }
    QWidget* buttons = row({});
    auto& line = *static_cast<QBoxLayout*>(buttons->layout());
    for (const std::string& action : _document.selectedEffect().expandLinks()->getActions()) {
        line.insertWidget(
            line.count() - 1,
            toolButton(qt(action).replace("&", "&&"), "Trigger this action in the running effect", [this, action] {
                for (const osg::ref_ptr<ParticleNode>& node : _document.selectedNodes()) node->trigger(action);
            }));
    }
    if (_rows.empty()) line.insertWidget(0, new QLabel("Set a field to Parameter to get a slider here."));
    else
        line.addWidget(toolButton("Keep as defaults",
                                  "Store the sliders' values as the defaults of the effect's parameters",
                                  [this] { keepAsDefaults(); }));
    grid.addWidget(buttons, static_cast<int>(_rows.size()), 0, 1, 3);
    follow();
}

void ParameterSliders::steer(const std::string& name, double value) {
    _document.setParameter(name, value);
    follow();
    _redraw();
}

void ParameterSliders::follow() {
    const osg::ref_ptr<ParticleNode> node = _document.selectedNodes()[0];
    for (const auto& [parameter, slider, box] : _rows) {
        const double value = node->getParameter(parameter.name).value_or(parameter.value);
        const QSignalBlocker quietSlider(slider);
        const QSignalBlocker quietBox(box);
        if (parameter.maximum > parameter.minimum)
            slider->setValue(
                qRound((value - parameter.minimum) / (parameter.maximum - parameter.minimum) * sliderSteps));
        if (std::abs(box->value() - value) > 1e-15) box->setValue(value);
    }
}

void ParameterSliders::keepAsDefaults() {
    const osg::ref_ptr<ParticleNode> node = _document.selectedNodes()[0];
    _document.edit("keep parameters as defaults", [&](Effect& effect, const Selection& selection) {
        for (Parameter parameter : effect.getAllParameters()) {
            parameter.value = node->getParameter(parameter.name).value_or(parameter.value);
            replaceParameter(effect, parameter.name, parameter);
        }
        return selection;
    });
}

} // namespace editor
