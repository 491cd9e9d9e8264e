// A Qt program of a user's. It succeeds if the installed widget draws the effect that it is given.
#include <osgParticleLesson/ParticleWidget.h>

#include <QApplication>
#include <osgDB/ReadFile>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (argc != 2) return 2;
    ParticleWidget widget;
    widget.resize(200, 200);
    widget.setScene(osgDB::readRefNodeFile(argv[1]));
    widget.setPaused(true);
    widget.show();
    widget.grabFramebuffer();
    widget.setTime(2.0);
    const QImage picture = widget.grabFramebuffer();
    for (int y = 0; y < picture.height(); ++y)
        if (const QColor color = picture.pixelColor(picture.width() / 2, y); color.red() > color.blue() + 100) return 0;
    return 1;
}
