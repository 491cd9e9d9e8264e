#include "editor/MainWindow.h"
#include "editor/SavePng.h"
#include "support/FixedFunction.h"
#include "support/Installation.h"

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>

#include <iostream>

namespace {

int fail(const std::string& message) {
    std::cerr << "particleviewer: error: " << message << '\n';
    return 1;
}

/// Qt would abort, with a page of advice about plugins, when it cannot reach a display.
void exitOnFatalMessage(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) return;
    std::_Exit(
        fail("cannot open a display with OpenGL. Check DISPLAY, or use 'particletool render', which needs none.\n" +
             message.section('\n', 0, 0).toStdString()));
}

QSurfaceFormat makeDefaultFormat(bool isCore) {
    QSurfaceFormat format;

    // Left to choose, Qt takes OpenGL ES from NVIDIA's EGL.
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(isCore ? QSurfaceFormat::CoreProfile : QSurfaceFormat::CompatibilityProfile);
    format.setOption(QSurfaceFormat::DeprecatedFunctions);
    QSurfaceFormat::setDefaultFormat(format);
    return format;
}

bool hasUsableGl(const QSurfaceFormat& format) {
    QOpenGLContext context;
    context.setFormat(format);
    QOffscreenSurface surface;
    surface.create();
    return context.create() && context.makeCurrent(&surface) && !context.isOpenGLES() &&
           context.format().version() >= format.version();
}

} // namespace

int main(int argc, char** argv) try {
    std::string file;
    std::string screenshot;
    std::string system;
    double time = 2.0;
    bool wantsCore = false;
    CLI::App options("Shows and edits osgParticleLesson effects.", "particleviewer");
    options.set_version_flag("--version", PROJECT_VERSION);
    options.add_option("FILE", file,
                       "The file to open: an emitter config, an effect, a model, a scene, or an Ogre or Particle "
                       "Universe script; the fire preset by default");
    options.add_flag("--core", wantsCore, "Uses OpenGL's core profile even if the compatibility profile is available");
    options
        .add_option("--system", system,
                    "The particle system to open from an Ogre or Particle Universe script; the first by default")
        ->type_name("NAME");
    CLI::Option* shot =
        options.add_option("--screenshot", screenshot, "Saves a picture of the whole window, and exits")
            ->type_name("OUT.png");
    options.add_option("--time", time, "The time that the screenshot shows, in seconds from the effect's start")
        ->check(CLI::Range(0.0, 1e9).description(""))
        ->needs(shot)
        ->capture_default_str()
        ->type_name("T");
    try {
        options.parse(argc, argv);
        if (std::isnan(time)) throw CLI::ValidationError("--time", "it is not a number");
    } catch (const CLI::ParseError& error) {
        return options.exit(error) == 0 ? 0 : 2;
    }

    const QString data = QString::fromStdString(particleTools::useInstallation(argv[0]));
#if QT_VERSION_MAJOR < 6
    QApplication::setAttribute(Qt::AA_EnableHighDpiScaling);
#endif
    QApplication::setOrganizationName("osgParticleLesson");
    QApplication::setApplicationName("particleviewer");
    const QtMessageHandler usual = qInstallMessageHandler(exitOnFatalMessage);
#ifdef Q_OS_MACOS
    wantsCore = true;
#endif
    // On macOS, a format that is set after the application does not reach Qt's own contexts.
    const QSurfaceFormat preferred = makeDefaultFormat(wantsCore || particleTools::isOsgCore);
    int qtArguments = 1;
    const QApplication application(qtArguments, argv);
    if (!hasUsableGl(preferred) && !hasUsableGl(makeDefaultFormat(true)))
        return fail("this display has no OpenGL 3.3; install a GL driver, such as "
                    "Mesa's libgl1-mesa-dri");
    qInstallMessageHandler(usual);
    if (QSurfaceFormat::defaultFormat().profile() == QSurfaceFormat::CoreProfile) particleTools::emulateFixedFunction();

    editor::MainWindow window(data, QApplication::applicationDirPath() + "/particletool");
    if (screenshot.empty()) window.showWithinScreen();
    else window.show();
    if (screenshot.empty() && window.offerRecovery()) return QApplication::exec();
    const bool opened =
        file.empty() ? window.welcome() : window.open(QString::fromStdString(file), QString::fromStdString(system));
    if (!opened) std::cerr << toString(window.document().diagnostics()) << '\n';
    if (screenshot.empty()) return QApplication::exec();
    if (!opened) return 1;
    return editor::savePng(window.pictureAt(time).toImage(), QString::fromStdString(screenshot))
               ? 0
               : fail("cannot write " + screenshot);
} catch (const std::exception& error) {
    return fail(error.what());
}
