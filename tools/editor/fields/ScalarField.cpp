#include "editor/fields/ScalarField.h"

#include "editor/Text.h"
#include "editor/fields/CurveField.h"

#include <algorithm>
#include <utility>

namespace editor {

ScalarField::ScalarField(const QString& label, Scalar scalar, std::size_t component, FieldContext context,
                         std::function<void(const Scalar&)> changed, std::function<void(const QString&)> typed)
    : _label(label), _scalar(std::move(scalar)), _component(component), _context(std::move(context)),
      _changed(std::move(changed)), _typed(std::move(typed)) {
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(2);
    rebuild();
}

ScalarField::Kind ScalarField::kind() {
    if (lead().isConstant()) return _scalar.isConstant() ? Kind::Constant : Kind::Parameter;
    if (lead().source == Scalar::Source::Curve) return Kind::Curve;
    return lead().source == Scalar::Source::Random ? Kind::Random : Kind::Integer;
}

void ScalarField::switchTo(Kind wanted) {
    const PropertyInfo& info = _context.info;
    const auto held = [&](double number) { return std::clamp(toDigits(number, 6), info.minimum, info.maximum); };
    const double typical = held(internal::typicalValueOf(_scalar, [](const std::string& name) {
        return name.find("particle.") == 0 || name.find("effect.") == 0 ? 0.0 : 1.0;
    }));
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
        static_cast<int>(_context.info.variation) + (_context.info.variation >= PropertyInfo::Variation::Birth ? 2 : 1);
    if (allowed == 1) return nullptr;
    QComboBox* box = choiceBox(QStringList{"Constant", "Parameter", "Curve", "Random", "Whole random"}.mid(0, allowed),
                               static_cast<int>(kind()), [this](int index) { switchTo(static_cast<Kind>(index)); });
    box->setObjectName("source");
    box->setMaximumWidth(fontMetrics().horizontalAdvance("Parameter") + 26);
    return box;
}

QWidget* ScalarField::numberBox(double Scalar::*member) {
    constexpr double anyNumber = 1e9;
    const bool isFinal = &lead() == &_scalar;
    const PropertyInfo& info = _context.info;
    auto* box = new NumberBox(lead().*member, isFinal ? info.minimum : -anyNumber, isFinal ? info.maximum : anyNumber,
                              [this, member](double number) {
                                  Scalar& own = lead();
                                  own.*member = number;
                                  // One end of a range pushes the other along.
                                  if (!own.isConstant() && own.low > own.high) {
                                      own.low = own.high = number;
                                      for (NumberBox* end : {_ends[0], _ends[1]}) end->setValue(number);
                                  }
                                  _changed(_scalar);
                              });
    box->formulaTyped = [this](const QString& text) { _typed(text); };
    if (info.type == PropertyInfo::Type::Integer || kind() == Kind::Integer) box->setDecimals(0);
    return _ends[member == &Scalar::low ? 0 : 1] = box;
}

QString ScalarField::textAfterLead() {
    const QString whole = qt(Value(_scalar).toString());
    const QString start = qt(Value(lead()).toString());
    return whole.startsWith(start) ? whole.mid(start.size()).replace('*', "×") : "…";
}

void ScalarField::rebuild() {
    clearLayout(*layout());
    const bool isRange = kind() == Kind::Random || kind() == Kind::Integer;
    const QString rest = fontMetrics().elidedText(textAfterLead(), Qt::ElideRight, 70).replace("&", "&&");
    layout()->addWidget(row({_label.isEmpty() ? nullptr : new QLabel(_label), kindBox(),
                             kind() == Kind::Curve ? nullptr : numberBox(&Scalar::low),
                             isRange ? new QLabel("to") : nullptr, isRange ? numberBox(&Scalar::high) : nullptr,
                             formulaButton(rest, [this] { _typed(qt(Value(_scalar).toString())); })}));
    if (kind() == Kind::Curve) {
        layout()->addWidget(curveField({lead()}, _context.info, [this](const std::vector<Scalar>& channels) {
            lead() = channels[0];
            _changed(_scalar);
        }));
    }
}

} // namespace editor
