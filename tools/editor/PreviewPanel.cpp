#include "editor/PreviewPanel.h"

#include "editor/Text.h"
#include "editor/fields/Controls.h"

#include <osgParticleLesson/Files.h>

#include <QFileDialog>
#include <QSlider>
#include <QSpinBox>
#include <QTime>

namespace editor {

template <typename Member> void PreviewPanel::change(Member Preview::*member, Member value) {
    if (_isFollowing) return;
    Preview preview = _stage.preview();
    preview.*member = value;

    // Moving the sun also turns the sky on, so that the change can be seen.
    if constexpr (std::is_same_v<Member, double>)
        preview.hasSky = preview.hasSky || member == &Preview::hour || member == &Preview::sunAzimuth;
    if constexpr (std::is_same_v<Member, bool>) {
        preview.hasGround = preview.hasGround && !(member == &Preview::hasSea && value);
        preview.hasSea = preview.hasSea && !(member == &Preview::hasGround && value);
    }
    _stage.setPreview(preview);
}

QWidget* PreviewPanel::flag(const char* name, const QString& text, bool Preview::*member) {
    QCheckBox* box = checkBox(text, false, [this, member](bool isOn) { change(member, isOn); });
    box->setObjectName(name);
    _followers.emplace_back([this, box, member] { box->setChecked(_stage.preview().*member); });
    return box;
}

QWidget* PreviewPanel::slider(const char* name, double Preview::*member, double most, int steps) {
    auto* control = new QSlider(Qt::Horizontal);
    control->setObjectName(name);
    control->setRange(0, steps);
    connect(control, &QSlider::valueChanged, this, [=](int step) { change(member, most * step / steps); });
    _followers.emplace_back([=] { control->setValue(qRound(_stage.preview().*member / most * steps)); });
    return control;
}

QWidget* PreviewPanel::number(const char* name, double Preview::*member, double most, double least) {
    auto* box = new NumberBox(0.0, least, most, [this, member](double value) { change(member, value); });
    box->setObjectName(name);
    box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    _followers.emplace_back([this, box, member] { box->setValue(_stage.preview().*member); });
    return box;
}

void PreviewPanel::useWindFile(const QString& path) {
    using namespace osgParticleLesson;
    const LoadResult loaded = path.isEmpty() ? LoadResult() : loadWindField(path.toStdString());
    _windNote->setText(qt(toString(loaded.diagnostics)));
    _windNote->setVisible(!loaded.diagnostics.empty());
    if (hasErrors(loaded.diagnostics)) return;
    Preview preview = _stage.preview();
    preview.windField = dynamic_cast<WindField*>(loaded.object.get());
    if (preview.windField && !preview.windField->covers({preview.longitude, preview.latitude, 0.0}) &&
        preview.windField->isGeographic()) {
        const WindGrid grid = preview.windField->getGrid();
        preview.longitude = std::remainder(grid.x.first + 0.5 * grid.x.step * (grid.x.count - 1), 360.0);
        preview.latitude = grid.y.first + 0.5 * grid.y.step * (grid.y.count - 1);
    }
    _stage.setPreview(preview);
}

void PreviewPanel::addWindFileRows(QFormLayout& form) {
    QToolButton* open = toolButton("Open…", "Take the wind from a GRIB or NetCDF file, or from a saved field", [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a wind field"); !path.isEmpty())
            useWindFile(path);
    });
    QToolButton* close = toolButton("Close", "Go back to a uniform wind", [this] { useWindFile({}); });
    close->setObjectName("close wind");
    QWidget* place = row({number("latitude", &Preview::latitude, 90.0, -90.0), new QLabel("°N"),
                          number("longitude", &Preview::longitude, 360.0, -180.0), new QLabel("°E")});
    QWidget* elevation = row({number("elevation", &Preview::elevation, 1e5, -1e3), new QLabel("m above the sea")});
    _windNote->setObjectName("wind note");
    _windNote->setTextFormat(Qt::PlainText);
    _windNote->setWordWrap(true);
    _windNote->hide();
    auto* details = new QWidget;
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins({});
    column->setSpacing(3);
    for (QWidget* const each : std::initializer_list<QWidget*>{row({open, close}), place, elevation, _windNote})
        column->addWidget(each);
    form.addRow("Wind file", details);
    _followers.emplace_back([=] {
        const osgParticleLesson::WindField* const field = _stage.preview().windField;
        close->setEnabled(field != nullptr);
        place->setVisible(field && field->isGeographic());
        elevation->setVisible(field != nullptr);
        for (const char* name : {"windSpeed", "windHeading"}) findChild<QWidget*>(name)->setEnabled(field == nullptr);
    });
}

PreviewPanel::PreviewPanel(Stage& stage) : _stage(stage) {
    QComboBox* motion = choiceBox({"Still", "Line", "Circle"}, 0,
                                  [this](int index) { change(&Preview::motion, static_cast<Preview::Motion>(index)); });
    motion->setObjectName("motion");
    QComboBox* heading =
        choiceBox({"+Y", "+X", "-Y", "-X"}, 0, [this](int index) { change(&Preview::heading, 90.0 * index); });
    heading->setObjectName("heading");
    heading->setToolTip("The axis along which the model's nose points, and so travels");
    auto* copies = new QSpinBox;
    copies->setObjectName("copies");
    copies->setRange(1, 25);
    connect(copies, qOverload<int>(&QSpinBox::valueChanged), this,
            [this](int count) { change(&Preview::copies, count); });
    auto* clock = new QLabel;
    _followers.emplace_back([=] {
        motion->setCurrentIndex(static_cast<int>(_stage.preview().motion));
        heading->setCurrentIndex(qRound(_stage.preview().heading / 90.0) % 4);
        copies->setValue(_stage.preview().copies);
        clock->setText(QTime(0, 0).addSecs(qRound(3600.0 * _stage.preview().hour)).toString("HH:mm"));
    });

    auto* form = new QFormLayout(this);
    form->setVerticalSpacing(3);
    form->addRow("Motion", row({motion, number("travel speed", &Preview::speed, 1e4), new QLabel("m/s")}));
    form->addRow("Heading", row({heading}));
    form->addRow("Wind", row({number("windSpeed", &Preview::windSpeed, 100.0), new QLabel("m/s to"),
                              slider("windHeading", &Preview::windHeading, 360.0, 72)}));
    addWindFileRows(*form);
    form->addRow(flag("hasSky", "Sky", &Preview::hasSky), row({clock, slider("hour", &Preview::hour, 24.0, 96)}));
    form->addRow("Sun from", slider("sunAzimuth", &Preview::sunAzimuth, 360.0, 72));
    form->addRow(flag("hasGround", "Ground", &Preview::hasGround),
                 row({number("altitude", &Preview::height, 1e4), new QLabel("m below")}));
    form->addRow(flag("hasSea", "Sea", &Preview::hasSea),
                 row({number("waveHeight", &Preview::waveHeight, 10.0), new QLabel("m waves")}));
    form->addRow("Copies", row({copies, flag("showsOverdraw", "Overdraw", &Preview::showsOverdraw)}));
    findChild<QWidget*>("showsOverdraw")
        ->setToolTip("Show how many particles are drawn over each pixel: red for 10, yellow for 30 and white for 80");
    stage.previewChanged = [this] {
        _isFollowing = true;
        for (const std::function<void()>& follow : _followers) follow();
        _isFollowing = false;
    };
    stage.previewChanged();
}

} // namespace editor
