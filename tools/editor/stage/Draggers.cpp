#include "editor/stage/Draggers.h"

#include <osg/Material>
#include <osgManipulator/TrackballDragger>
#include <osgManipulator/TranslateAxisDragger>

#include <utility>

namespace editor {
namespace {

/// Makes each part show its material's colour as it is, in both profiles.
struct PlainColors : osg::NodeVisitor {
    PlainColors() : NodeVisitor(TRAVERSE_ALL_CHILDREN) {}

    void apply(osg::Node& node) override {
        if (auto* const material = dynamic_cast<osg::Material*>(
                node.getStateSet() ? node.getStateSet()->getAttribute(osg::StateAttribute::MATERIAL) : nullptr)) {
            const osg::Vec4 color = material->getDiffuse(osg::Material::FRONT_AND_BACK);
            material->setEmission(osg::Material::FRONT_AND_BACK, color * 0.8F);
            node.getStateSet()->addUniform(new osg::Uniform("plainColor", color));
        }
        traverse(node);
    }
};

} // namespace

struct Draggers::Listener : osgManipulator::DraggerCallback {
    explicit Listener(Draggers& given) : owner(given) {}

    using DraggerCallback::receive;
    bool receive(const osgManipulator::MotionCommand& command) override {
        owner._isDragged = command.getStage() != osgManipulator::MotionCommand::FINISH;
        owner._hasMoved = owner._hasMoved || command.getStage() == osgManipulator::MotionCommand::MOVE;
        return true;
    }

    Draggers& owner;
};

Draggers::Draggers(Document& document) : _document(document) {
    const osg::ref_ptr mover = new osgManipulator::TranslateAxisDragger;
    const osg::ref_ptr turner = new osgManipulator::TrackballDragger;
    mover->setupDefaultGeometry();
    mover->setPickCylinderRadius(0.07F);
    mover->setConeHeight(0.2F);
    turner->setupDefaultGeometry();
    for (osgManipulator::Dragger* dragger : {(_mover = mover).get(), (_turner = turner).get()}) {
        dragger->setHandleEvents(true);
        dragger->addDraggerCallback(new Listener(*this));
        addChild(dragger);
    }
    PlainColors colors;
    accept(colors);
    getOrCreateStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    getStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
    getStateSet()->setRenderBinDetails(100, "RenderBin");
}

void Draggers::follow(double size) {
    const Placement* placement = _document.selectedPlacement();
    const bool isShown = placement && placement->parent && _document.selection().module < 0;
    _mover->setNodeMask(isShown && _mode == Mode::Move ? ~0U : 0U);
    _turner->setNodeMask(isShown && _mode == Mode::Turn ? ~0U : 0U);
    if (std::exchange(_hasMoved, false) && isShown) {
        osg::Matrixd matrix = placement->matrix;
        if (_mode == Mode::Turn) {
            matrix = osg::Matrixd::scale(matrix.getScale()) * osg::Matrixd::orthoNormal(_turner->getMatrix());
            matrix.setTrans(placement->matrix.getTrans());
        }
        for (int axis = 0; _mode == Mode::Move && axis < 3; ++axis)
            if (const double moved = _mover->getMatrix()(3, axis); std::abs(moved - matrix(3, axis)) > 1e-4 * size)
                matrix(3, axis) = std::round(moved * 1000.0) / 1000.0;
        _document.place(matrix);
        placement = _document.selectedPlacement();
    }
    if (!isShown || _isDragged) return;
    setMatrix(toScene(*placement->parent, *_document.scene()));
    const osg::Matrixd scale = osg::Matrixd::scale(osg::Vec3d(size, size, size) / getMatrix().getScale().x());
    _mover->setMatrix(scale * osg::Matrixd::translate(placement->matrix.getTrans()));
    _turner->setMatrix(scale * osg::Matrixd::orthoNormal(placement->matrix));
}

} // namespace editor
