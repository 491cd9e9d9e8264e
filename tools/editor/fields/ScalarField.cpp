#include "editor/fields/ScalarField.h"

#include "editor/Text.h"
#include "editor/fields/CurveView.h"

#include <algorithm>
#include <utility>

namespace editor {
namespace {

using Variation = PropertyInfo::Variation;

constexpr double anyNumber = 1e9;

QWidget* axisBox(Scalar::Axis current, const PropertyInfo& info, const std::function<void(Scalar::Axis)>& changed) {
    if (current == Scalar::Axis::Parameter) return new QLabel("over its parameter");
    const std::vector<Scalar::Axis> axes{Scalar::Axis::Time, Scalar::Axis::Speed, Scalar::Axis::Life};
    const QStringList names = QStringList{"over time", "over speed", "over life"}.mid(
        0, static_cast<int>(info.variation) - static_cast<int>(Variation::Parameters));
    return choiceBox(names, static_cast<int>(std::find(axes.begin(), axes.end(), current) - axes.begin()),
                     [=](int index) { changed(axes[index]); });
}

class CurveField : public QWidget {
public:
    CurveField(const std::vector<Scalar>& channels, const PropertyInfo& info,
               std::function<void(const std::vector<Scalar>&)> changed)
        : _info(info), _changed(std::move(changed)), _axis(channels[0].axis),
          _view(new CurveView(channels, info.minimum, info.maximum)), _below(new QVBoxLayout) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(2);
        layout->addWidget(_view);
        layout->addLayout(_below);
        _view->changed = [this](bool edited) {
            showPoint();
            if (edited) report();
        };
        showPoint();
    }

private:
    void report() {
        std::vector<Scalar> channels = _view->channels();
        for (Scalar& channel : channels) channel.axis = _axis;
        _changed(channels);
    }

    void showPoint() {
        const auto point = [&](std::size_t channel) { return _view->channels()[channel].points[_view->selected()]; };
        QWidget* axis = axisBox(_axis, _info, [this](Scalar::Axis chosen) {
            _axis = chosen;
            report();
        });
        auto* position = new NumberBox(point(0).x(), -anyNumber, anyNumber, [this](double number) {
            _view->setPosition(number);
            report();
        });
        const auto setValues = [this](const osg::Vec4d& values) {
            for (std::size_t channel = 0; channel < _view->channels().size(); ++channel)
                _view->setValue(channel, values[channel]);
            report();
        };
        QWidget* value = nullptr;
        if (_view->channels().size() == 4)
            value = colorButton({point(0).y(), point(1).y(), point(2).y(), point(3).y()}, setValues);
        else
            value = new NumberBox(point(0).y(), _info.minimum, _info.maximum, [=](double number) {
                setValues({number, 0, 0, 0});
            });
        clearLayout(*_below);
        _below->addWidget(row({axis, new QLabel("at"), position, new QLabel("is"), value}));
    }

    const PropertyInfo& _info;
    std::function<void(const std::vector<Scalar>&)> _changed;
    Scalar::Axis _axis;
    CurveView* _view;
    QVBoxLayout* _below;
};

} // namespace

QWidget* curveField(const std::vector<Scalar>& channels, const PropertyInfo& info,
                    const std::function<void(const std::vector<Scalar>&)>& changed) {
    return new CurveField(channels, info, changed);
}

std::optional<Scalar::Axis> usualAxis(const PropertyInfo& info) {
    if (info.variation < Variation::Time) return std::nullopt;
    return info.variation == Variation::Life ? Scalar::Axis::Life : Scalar::Axis::Time;
}

ScalarField::ScalarField(const QString& label, Scalar scalar, std::size_t component, FieldContext context,
                         std::function<void(const Scalar&)> changed)
    : _label(label), _scalar(std::move(scalar)), _component(component), _context(std::move(context)),
      _changed(std::move(changed)) {
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(2);
    rebuild();
}

ScalarField::Kind ScalarField::kind() const {
    if (_scalar.source == Scalar::Source::Constant) return _scalar.isConstant() ? Kind::Constant : Kind::Parameter;
    if (_scalar.source == Scalar::Source::Curve) return Kind::Curve;
    return _scalar.source == Scalar::Source::Random ? Kind::Random : Kind::Integer;
}

void ScalarField::switchTo(Kind wanted) {
    const PropertyInfo& info = _context.info;
    const auto held = [&](double number) { return std::clamp(toDigits(number, 6), info.minimum, info.maximum); };
    double typical = _scalar.low;
    if (kind() == Kind::Random || kind() == Kind::Integer) typical = (_scalar.low + _scalar.high) / 2.0;
    if (kind() == Kind::Curve) typical = _scalar.points[0].y();
    typical = held(typical * _scalar.scale);
    if (wanted == Kind::Parameter) return _context.makeParameter(_component, typical);

    const double reach = typical == 0.0 ? 1.0 : std::abs(typical) / 4.0;
    _scalar = typical;
    if (wanted == Kind::Random) _scalar = Scalar::random(held(typical - reach), held(typical + reach));
    if (wanted == Kind::Integer)
        _scalar = Scalar::integer(static_cast<int>(std::ceil(held(typical - reach))),
                                  static_cast<int>(std::ceil(held(typical + reach))));
    if (wanted == Kind::Curve)
        _scalar = Scalar::curve(usualAxis(info).value_or(Scalar::Axis::Time), {{0.0, typical}, {1.0, typical}});
    rebuild();
    _changed(_scalar);
}

QWidget* ScalarField::kindBox() {
    const int allowed =
        static_cast<int>(_context.info.variation) + (_context.info.variation >= Variation::Birth ? 2 : 1);
    if (allowed == 1) return nullptr;
    QComboBox* box = choiceBox(QStringList{"Constant", "Parameter", "Curve", "Random", "Whole random"}.mid(0, allowed),
                               static_cast<int>(kind()), [this](int index) { switchTo(static_cast<Kind>(index)); });
    box->setObjectName("source");
    box->setMaximumWidth(fontMetrics().horizontalAdvance("Parameter") + 26);
    return box;
}

QWidget* ScalarField::numberBox(double Scalar::*member) {
    const bool isFinal = _scalar.scale == 1.0 && _scalar.factor.empty() && _scalar.offset.empty();
    const PropertyInfo& info = _context.info;
    auto* box = new NumberBox(_scalar.*member, isFinal ? info.minimum : -anyNumber, isFinal ? info.maximum : anyNumber,
                              [this, member](double number) {
                                  _scalar.*member = number;
                                  // One end of a range pushes the other along.
                                  if (_scalar.source != Scalar::Source::Constant && _scalar.low > _scalar.high) {
                                      _scalar.low = _scalar.high = number;
                                      for (NumberBox* end : {_ends[0], _ends[1]}) end->setValue(number);
                                  }
                                  _changed(_scalar);
                              });
    if (info.type == PropertyInfo::Type::Integer || kind() == Kind::Integer) box->setDecimals(0);
    return _ends[member == &Scalar::low ? 0 : 1] = box;
}

QWidget* ScalarField::modifierRow() {
    const auto nameBox = [this](std::string Scalar::*member, const QString& none) {
        const QStringList names = QStringList{none} + _context.parameters;
        QComboBox* box = choiceBox(names, std::max<qsizetype>(names.indexOf(qt(_scalar.*member)), 0),
                                   [this, member, names](int index) {
                                       _scalar.*member = index == 0 ? "" : names[index].toStdString();
                                       _changed(_scalar);
                                   });
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        box->setMinimumWidth(40);
        return box;
    };
    auto* scale = kind() == Kind::Parameter && _scalar.scale == 1.0
                      ? nullptr
                      : new NumberBox(_scalar.scale, -anyNumber, anyNumber, [this](double number) {
                            _scalar.scale = number;
                            _changed(_scalar);
                        });
    QComboBox* operation = choiceBox({"×", "÷"}, _scalar.divides ? 1 : 0, [this](int index) {
        _scalar.divides = index == 1;
        _changed(_scalar);
    });
    return row({scale ? new QLabel("×") : nullptr, scale, operation, nameBox(&Scalar::factor, "1"), new QLabel("+"),
                nameBox(&Scalar::offset, "0")});
}

void ScalarField::rebuild() {
    clearLayout(*layout());
    const bool isRange = kind() == Kind::Random || kind() == Kind::Integer;
    const QString modifiers = (_scalar.scale == 1.0 ? "" : "×" + QString::number(_scalar.scale)) +
                              (_scalar.factor.empty() ? "" : (_scalar.divides ? "÷" : "×") + qt(_scalar.factor)) +
                              (_scalar.offset.empty() ? "" : "+" + qt(_scalar.offset));
    QToolButton* more = nullptr;
    if (!_showsModifiers && (!modifiers.isEmpty() || (!_context.parameters.isEmpty() && kind() != Kind::Constant))) {
        more = toolButton(modifiers.isEmpty() ? "×" : fontMetrics().elidedText(modifiers, Qt::ElideRight, 70),
                          "Multiply or divide this value by a parameter, or add a parameter to it", [this] {
                              _showsModifiers = true;
                              rebuild();
                          });
        more->setObjectName("modifiers");
    }
    layout()->addWidget(
        row({_label.isEmpty() ? nullptr : new QLabel(_label), kindBox(),
             kind() == Kind::Curve ? nullptr : numberBox(&Scalar::low), isRange ? new QLabel("to") : nullptr,
             isRange ? numberBox(&Scalar::high) : nullptr, more}));
    if (kind() == Kind::Curve) {
        layout()->addWidget(curveField({_scalar}, _context.info, [this](const std::vector<Scalar>& channels) {
            _scalar.axis = channels[0].axis;
            _scalar.points = channels[0].points;
            _changed(_scalar);
        }));
    }
    if (std::exchange(_showsModifiers, false)) layout()->addWidget(modifierRow());
}

} // namespace editor
