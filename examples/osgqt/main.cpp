// Shows a particle node in osgQt's own widget: osgqt FILE

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <QApplication>
#include <osgGA/OrbitManipulator>
#include <osgQOpenGL/osgQOpenGLWidget>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

class EffectWidget : public osgQOpenGLWidget {
public:
    explicit EffectWidget(const osg::ref_ptr<osg::Node>& scene) {
        setFocusPolicy(Qt::StrongFocus);
        // The viewer exists only once the widget has a context.
        connect(this, &osgQOpenGLWidget::initialized, [this, scene] {
            const osgParticleLesson::PreferredView view = osgParticleLesson::findView(*scene);
            const osg::ref_ptr orbit = new osgGA::OrbitManipulator;
            orbit->setHomePosition(view.eye, view.target, view.up);
            osgViewer::Viewer& viewer = *getOsgViewer();
            viewer.setSceneData(scene);
            viewer.setCameraManipulator(orbit);
            viewer.getCamera()->setClearColor(view.background);
            viewer.getCamera()->setProjectionMatrixAsPerspective(view.fieldOfView,
                                                                 static_cast<double>(width()) / height(), 0.1, 1000.0);
        });
    }

protected:
    /// Lets Tab reach the scene.
    bool focusNextPrevChild(bool /*next*/) override { return false; }
};

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (argc != 2) {
        std::cerr << "usage: osgqt FILE\n";
        return 2;
    }
    const osgParticleLesson::LoadResult loaded = osgParticleLesson::loadFile(argv[1]);
    if (!loaded.diagnostics.empty()) std::cerr << toString(loaded.diagnostics) << '\n';
    const osg::ref_ptr<osg::Node> scene = osgParticleLesson::makeNode(loaded.object);
    if (!scene) return 1;

    EffectWidget widget(scene);
    widget.resize(800, 600);
    widget.show();
    return QApplication::exec();
}
