#pragma once

#include "editor/fields/Controls.h"
#include "editor/fields/FieldContext.h"

#include <array>

namespace editor {

/// Edits the lead of one number's formula, and switches it between the sources that the property allows.
class ScalarField : public QWidget {
public:
    /// `typed` is called with the text of the formula when the user wants to type one.
    ScalarField(const QString& label, Scalar scalar, std::size_t component, FieldContext context,
                std::function<void(const Scalar&)> changed, std::function<void(const QString&)> typed);

private:
    enum class Kind { Constant, Parameter, Curve, Random, Integer };

    Scalar& lead() { return *internal::leadOf(_scalar); }
    QString textAfterLead();
    Kind kind();
    void switchTo(Kind wanted);
    void rebuild();
    QWidget* kindBox();
    QWidget* numberBox(double Scalar::*member);

    QString _label;
    Scalar _scalar; ///< It has a lead.
    std::size_t _component;
    FieldContext _context;
    std::function<void(const Scalar&)> _changed;
    std::function<void(const QString&)> _typed;
    std::array<NumberBox*, 2> _ends{}; ///< The boxes of `low` and `high`.
};

} // namespace editor
