#pragma once

#include "editor/document/Edits.h"
#include "editor/fields/Controls.h"

#include <array>

namespace editor {

/// What a field needs from the document.
struct FieldContext {
    const PropertyInfo& info;
    QStringList parameters;
    QString directory;              ///< The folder that file names are relative to.
    std::vector<std::string> names; ///< The names that a trigger's target may hold.

    /// Makes one of the property's numbers a new named parameter, which starts at `value`.
    std::function<void(std::size_t component, double value)> makeParameter;
};

/// Returns an editor for a curve or a gradient, with boxes for its axis and for the selected point.
QWidget* curveField(const std::vector<Scalar>& channels, const PropertyInfo& info,
                    const std::function<void(const std::vector<Scalar>&)>& changed);

/// The axis that a new curve gets, or nothing if the property takes no curve.
std::optional<Scalar::Axis> usualAxis(const PropertyInfo& info);

/// Edits one number of a property, and switches it between the sources that the property allows.
class ScalarField : public QWidget {
public:
    ScalarField(const QString& label, Scalar scalar, std::size_t component, FieldContext context,
                std::function<void(const Scalar&)> changed);

private:
    enum class Kind { Constant, Parameter, Curve, Random, Integer };

    Kind kind() const;
    void switchTo(Kind wanted);
    void rebuild();
    QWidget* kindBox();
    QWidget* numberBox(double Scalar::*member);
    QWidget* modifierRow();

    QString _label;
    Scalar _scalar;
    std::size_t _component;
    FieldContext _context;
    std::function<void(const Scalar&)> _changed;
    std::array<NumberBox*, 2> _ends{}; ///< The boxes of `low` and `high`.
    bool _showsModifiers = false;
};

} // namespace editor
