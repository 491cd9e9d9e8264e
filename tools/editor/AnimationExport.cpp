#include "editor/AnimationExport.h"

#include "editor/fields/Controls.h"
#include "support/Animation.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QMessageBox>
#include <QProgressDialog>
#include <QSaveFile>

#include <stdexcept>

namespace editor {
namespace {

constexpr double framesPerSecond = 25.0;

struct Clip {
    double from = 0.0;
    double length = 0.0;
    double width = 640.0;
};

bool askForClip(QWidget& parent, Clip& clip) {
    QDialog dialog(&parent);
    dialog.setWindowTitle("Export an animation");
    auto* form = new QFormLayout(&dialog);
    form->addRow("From (s)", new NumberBox(clip.from, 0.0, 1e6, [&](double value) { clip.from = value; }));
    form->addRow("Length (s)", new NumberBox(clip.length, 0.1, 120.0, [&](double value) { clip.length = value; }));
    form->addRow("Width (pixels)", new NumberBox(clip.width, 16.0, 4096.0, [&](double value) { clip.width = value; }));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    return dialog.exec() == QDialog::Accepted;
}

/// Returns the bytes of a WebP file, or nothing if the user cancels.
std::optional<std::string> record(Stage& stage, const Clip& clip) {
    const int frames = qRound(clip.length * framesPerSecond);
    const QSize size(qRound(clip.width), std::max(qRound(clip.width * stage.height() / stage.width()), 1));
    particleTools::Animation animation(size.width(), size.height(), 1.0 / framesPerSecond);
    QProgressDialog progress("Recording…", "Cancel", 0, frames, &stage);
    progress.setWindowModality(Qt::WindowModal);
    stage.seek(clip.from);
    for (int frame = 0; frame < frames; ++frame) {
        stage.setTime(clip.from + frame / framesPerSecond);
        const QImage picture = stage.grabFramebuffer()
                                   .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                   .convertToFormat(QImage::Format_RGBX8888);
        animation.add(picture.constBits(), static_cast<int>(picture.bytesPerLine()));
        progress.setValue(frame);
        if (progress.wasCanceled()) return std::nullopt;
    }
    return animation.finish();
}

} // namespace

void exportAnimation(Stage& stage, double span) {
    Clip clip;
    clip.length = std::min(span, 5.0);
    if (!askForClip(stage, clip)) return;
    QFileDialog dialog(&stage, "Export an animation", "animation.webp", "Animations (*.webp)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("webp");
    if (dialog.exec() != QDialog::Accepted) return;

    const bool wasPaused = stage.isPaused();
    const double time = stage.time();
    stage.setPaused(true);
    stage.showDraggers(false);
    try {
        if (const std::optional<std::string> bytes = record(stage, clip)) {
            QSaveFile file(dialog.selectedFiles().value(0));
            if (!file.open(QIODevice::WriteOnly) || file.write(bytes->data(), static_cast<qint64>(bytes->size())) < 0 ||
                !file.commit())
                throw std::runtime_error("The animation cannot be written: " + file.errorString().toStdString());
        }
    } catch (const std::runtime_error& error) {
        QMessageBox::warning(&stage, "Export an animation", error.what());
    }
    stage.showDraggers(true);
    stage.seek(time);
    stage.setPaused(wasPaused);
}

} // namespace editor
