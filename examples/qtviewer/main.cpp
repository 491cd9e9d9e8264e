// Shows an effect or a scene in a Qt window: qtviewer FILE

#include "ParticleWidget.h"

#include <osgParticleLesson/Files.h>

#include <QApplication>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: qtviewer FILE\n";
        return 2;
    }
    const osgParticleLesson::LoadResult loaded = osgParticleLesson::loadFile(argv[1]);
    if (!loaded.diagnostics.empty()) std::cerr << toString(loaded.diagnostics) << '\n';
    if (!loaded.object) return 1;

    const QApplication application(argc, argv);
    ParticleWidget widget;
    widget.setScene(osgParticleLesson::makeNode(loaded.object));
    widget.resize(800, 600);
    widget.show();
    return QApplication::exec();
}
