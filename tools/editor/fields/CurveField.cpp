#include "editor/fields/CurveField.h"

#include "editor/Text.h"
#include "editor/fields/Controls.h"
#include "editor/fields/CurveView.h"

#include <algorithm>

namespace editor {
namespace {

using Variation = PropertyInfo::Variation;

constexpr double anyNumber = 1e9;

QWidget* axisBox(const Scalar& curve, Scalar::Axis current, const PropertyInfo& info,
                 const std::function<void(Scalar::Axis)>& changed) {
    if (current == Scalar::Axis::Formula)
        return plainLabel("over " + qt(Value(curve.arguments.at(0)).toString()).left(24));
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
        QWidget* axis = axisBox(_view->channels()[0], _axis, _info, [this](Scalar::Axis chosen) {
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
            value = colorField({point(0).y(), point(1).y(), point(2).y(), point(3).y()}, setValues);
        else
            value = new NumberBox(point(0).y(), _info.minimum, _info.maximum, [=](double number) {
                setValues({number, 0, 0, 0});
            });
        clearLayout(*_below);
        QCheckBox* smooth = checkBox("Smooth", _view->channels()[0].isSmooth, [this](bool isOn) {
            _view->setSmooth(isOn);
            report();
        });
        smooth->setObjectName("smooth");
        _below->addWidget(row({new QLabel("At"), position, new QLabel("it is"), value}));
        _below->addWidget(row({axis, smooth}));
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
    return info.variation >= Variation::Life ? Scalar::Axis::Life : Scalar::Axis::Time;
}

} // namespace editor
