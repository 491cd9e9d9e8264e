#include "editor/stage/Stage.h"

#include "editor/Text.h"

#include "editor/stage/Backdrop.h"

#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/Surroundings.h>

#include <QOpenGLContext>
#include <osg/ApplicationUsage>
#include <osg/ComputeBoundsVisitor>
#include <osgGA/OrbitManipulator>

#include <utility>

namespace editor {
namespace {

/// Orbits within the coordinates of a transform.
class CarriedOrbit : public osgGA::OrbitManipulator {
public:
    explicit CarriedOrbit(const osg::MatrixTransform& carrier) : _carrier(&carrier) {
        setAllowThrow(false);
        setWheelZoomFactor(-0.1);
    }

    void updateCamera(osg::Camera& camera) override {
        camera.setViewMatrix(_carrier->getInverseMatrix() * getInverseMatrix());
    }

private:
    osg::ref_ptr<const osg::MatrixTransform> _carrier;
};

/// Each layer adds the same colour, so red saturates at 10 layers, green at 30 and blue at 80.
const ShaderHook overdrawHook{{}, "void hookFragment(inout vec4 color) { color = vec4(0.1, 0.033, 0.012, 0.0); }", {}};

/// The presets point along +Y, so a scene's first effect tells where its nose is. It is a multiple of 90 degrees.
double findHeading(const Document& document) {
    if (document.placements().empty()) return 0.0;
    const osg::Vec3d ahead =
        osg::Matrixd::transform3x3(osg::Y_AXIS, toScene(*document.placements()[0].node, *document.scene()));
    return 90.0 * static_cast<double>((std::lround(std::atan2(ahead.x(), ahead.y()) / osg::PI_2) + 4) % 4);
}

} // namespace

struct Stage::Travel : osg::NodeCallback {
    explicit Travel(Stage& given) : stage(given) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        const osg::Matrixd placement = stage._preview.placementAt(visitor->getFrameStamp()->getSimulationTime());
        const osg::Vec3d place = placement.getTrans();
        stage._mover->setMatrix(placement);
        stage._root->follow(place, -stage._preview.height);
        stage._grid->setMatrix(osg::Matrixd::translate(place.x() - std::remainder(place.x(), stage._gridSpacing),
                                                       place.y() - std::remainder(place.y(), stage._gridSpacing), 0.0));
        traverse(node, visitor);
    }

    Stage& stage;
};

Stage::Stage(Document& document)
    : _document(document), _draggers(new Draggers(document)), _guides(new Guides(document, *this)),
      _keys(plainLabel({})) {
    setMinimumSize(240, 180);
    _keys->setParent(this);
    _keys->setObjectName("keys");
    _keys->move(8, 8);
    _keys->setAttribute(Qt::WA_TransparentForMouseEvents);
    _keys->setStyleSheet(
        "color: #c8ccd4; background: rgba(0, 0, 0, 110); padding: 6px; font-family: monospace; font-size: 11px");
    _mover->addChild(document.scene());
    _mover->addChild(_copies);
    _mover->addChild(_draggers);
    _root->addChild(_mover);
    _root->addChild(_grid);
    _root->addUpdateCallback(new Travel(*this));
    viewer().setCameraManipulator(new CarriedOrbit(*_mover));
    setScene(_root);
    document.listen([this](Document::Change change) { follow(change); });
    follow(Document::Change::File);
}

void Stage::initializeGL() {
    ParticleWidget::initializeGL();
    if (context()->format().profile() == QSurfaceFormat::CoreProfile) standInForFixedFunction(*_root->getStateSet());
}

void Stage::paintGL() {
    // Nodes read the wind during a frame, so one is drawn before they replay their past in the new wind.
    if (std::exchange(_hasNewPreview, false)) {
        ParticleWidget::paintGL();
        givePaths();
        seek(time());
    }
    _draggers->follow(0.12 * distance());
    ParticleWidget::paintGL();
    _draggers->follow(0.12 * distance());
    _guides->follow(viewer().getCameraManipulator()->getInverseMatrix(), viewer().getCamera()->getProjectionMatrix(),
                    distance());
}

void Stage::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !_guides->press(event->pos())) ParticleWidget::mousePressEvent(event);
}

void Stage::mouseMoveEvent(QMouseEvent* event) {
    if (!_guides->drag(event->pos())) ParticleWidget::mouseMoveEvent(event);
}

void Stage::mouseReleaseEvent(QMouseEvent* event) {
    if (!_guides->release()) ParticleWidget::mouseReleaseEvent(event);
}

void Stage::follow(Document::Change change) {
    if (change == Document::Change::Status) return;
    const bool isAnotherScene = _mover->getChild(0) != _document.scene();
    if (isAnotherScene) _mover->setChild(0, _document.scene());
    if (change == Document::Change::File) {
        _preview.motion = Preview::Motion::Still;
        _preview.heading = findHeading(_document);
        _hadTrails = _hasMoved = false;
        goHome();
    }

    // Finding the view may take a trial run, and only an effect's own fields can change the background.
    if (change == Document::Change::File || change == Document::Change::Structure ||
        (change == Document::Change::Value && _document.selection().emitter < 0)) {
        const osg::Vec4d background = findView(*_document.scene()).background;
        if (background != std::exchange(_preferredBackground, background)) _background = background;
        moveIfTrailsNeedIt();
    }
    if (change != Document::Change::Selection) arrange();

    // At its very start an effect has no particles to show.
    if (change == Document::Change::File) seek(isPaused() ? 1.0 : 0.0);
    else if (change != Document::Change::Selection && (isAnotherScene || change == Document::Change::Place ||
                                                       _document.isScene() || _hasMoved || _preview.copies > 1))
        seek(time());
    listKeys();
    update();
}

/// Sets the scene moving if an emitter emits by distance, because that shows nothing while it stands still.
void Stage::moveIfTrailsNeedIt() {
    bool hasTrails = false;
    for (const osg::ref_ptr<Effect>& effect : _document.effects()) {
        const osg::ref_ptr<const Effect> expanded = effect->expandLinks();
        for (const osg::ref_ptr<EmitterConfig>& emitter : expanded->getEmitters())
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                hasTrails = hasTrails || module->getType() == "Distance";
    }
    bool isAnimated = false;
    for (const Placement& each : _document.placements())
        for (const osg::Node* above = each.parent; above && above != _mover;
             above = above->getNumParents() > 0 ? above->getParent(0) : nullptr)
            isAnimated = isAnimated || above->getUpdateCallback();
    if (!std::exchange(_hadTrails, hasTrails) && hasTrails && !isAnimated &&
        _preview.motion == Preview::Motion::Still) {
        _preview.motion = Preview::Motion::Line;
        _preview.speed = toDigits(1.5 * _homeDistance, 1);
    }
    if (previewChanged) previewChanged();
}

void Stage::setPreview(const Preview& preview) {
    _preview = preview;
    arrange();
    _hasNewPreview = true;
    update();
    if (previewChanged) previewChanged();
}

/// Updates the sky, the surface, the wind and the copies to match the preview.
void Stage::arrange() {
    const bool isPlain = _preview.showsOverdraw;
    if (_preview.hasSky && !isPlain) _root->setSun(_preview.sunAzimuth, _preview.sunElevation());
    else _root->removeSun();
    using Surface = particleTools::Outdoors::Surface;
    const Surface surface = _preview.hasSea ? Surface::Sea : _preview.hasGround ? Surface::Ground : Surface::Nothing;
    _root->setSurface(isPlain ? Surface::Nothing : surface, _preview.waveHeight);
    _grid->setNodeMask(_showsGrid && surface == Surface::Nothing && !isPlain ? ~0U : 0U);
    const double heading = osg::DegreesToRadians(_preview.windHeading);
    setWind(*_root, osg::Vec3d(std::sin(heading), std::cos(heading), 0.0) * _preview.windSpeed);
    if (_preview.windField) _preview.windField->setOrigin({_preview.longitude, _preview.latitude, _preview.elevation});
    setWindField(*_root, _preview.windField);
    _mover->setStateSet(nullptr);
    if (isPlain) setShaderHook(*_mover->getOrCreateStateSet(), overdrawHook);
    viewer().getCamera()->setClearColor(isPlain ? osg::Vec4d(0.0, 0.0, 0.0, 1.0) : _background);
    viewer().getCamera()->setNearFarRatio(2e-5);

    _copies->removeChildren(0, _copies->getNumChildren());
    for (int copy = 1; copy < _preview.copies; ++copy) {
        const int column = (copy % 2 == 0 ? -1 : 1) * ((copy + 1) / 2);
        const osg::ref_ptr place = new osg::MatrixTransform(
            osg::Matrixd::translate(osg::Vec3d(0.25 * column, 0.2 * std::abs(column), 0.0) * _homeDistance));
        place->addChild(osg::clone(_document.scene(), osg::CopyOp::DEEP_COPY_NODES));
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*place)) node->setSeed(copy);
        _copies->addChild(place);
    }

    givePaths();
}

/// Gives each node its placement as a function of time, so that a seek or an edit can show its trail. A new function
/// also clears the path that the node has recorded.
void Stage::givePaths() {
    const bool moves = _preview.motion != Preview::Motion::Still;
    _hasMoved = _hasMoved || moves;
    if (!_hasMoved) return;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*_mover)) {
        const osg::Matrixd mount = toScene(*node, *_mover) * _mover->getInverseMatrix();
        node->setPlacementFunction(
            [mount, preview = _preview](double time) { return mount * preview.placementAt(time); });
        if (!moves) node->setPlacementFunction({});
    }
}

void Stage::goHome() {
    const double aspect = static_cast<double>(width()) / height();
    PreferredView home = findView(*_document.scene(), aspect);
    const auto hasView = [](const Effect* each) { return each->get("eye") != each->get("target"); };
    osg::ComputeBoundsVisitor bounds;
    _document.scene()->accept(bounds);
    const osg::BoundingBox& box = bounds.getBoundingBox();
    if (_document.isScene() && box.valid() &&
        std::none_of(_document.effects().begin(), _document.effects().end(), hasView)) {
        // A model is best seen from a corner, and while it has no effects, with room for them.
        const osg::Vec3d corner(0.854, -0.482, 0.2);
        const double halfAngle =
            std::atan(std::tan(osg::DegreesToRadians(home.fieldOfView / 2.0)) * std::min(aspect, 1.0));
        home.target = box.center();
        home.eye = home.target + corner * (std::max(box.radius(), 1e-3F) / std::sin(halfAngle) *
                                           (_document.effects().empty() ? 1.5 : 1.15));
    }
    if (_document.effects().empty() && box.valid()) _preview.height = toDigits(std::max(-box.zMin(), 0.0F), 3);
    setView(home);
    _background = home.background;
    _homeDistance = (home.eye - home.target).length();
    _gridSpacing = std::pow(10.0F, std::round(std::log10(static_cast<float>(_homeDistance) / 15.0F)));
    _grid->removeChildren(0, _grid->getNumChildren());
    _grid->addChild(makeGrid(_gridSpacing));
}

void Stage::seek(double time) {
    setTime(time);

    // Marks outlive the nodes that an edit has replaced.
    clearMarks(*_root);
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*_root)) node->seek(time);
}

void Stage::showGrid(bool shown) {
    _showsGrid = shown;
    arrange();
    update();
}

void Stage::setDraggerMode(Draggers::Mode mode) {
    _draggers->setMode(mode);
    update();
}

void Stage::showKeys(bool shown) {
    _showsKeys = shown;
    listKeys();
}

void Stage::setBackground(const QColor& color) {
    if (color.isValid()) _background.set(color.redF(), color.greenF(), color.blueF(), 1.0);
    arrange();
    update();
}

void Stage::listKeys() {
    const osg::ref_ptr usage = new osg::ApplicationUsage;
    osg::ref_ptr(new ParticleEventHandler(_document.selectedNodes()[0]))->getUsage(*usage);
    QStringList lines;
    QStringList listed;
    for (const KeyBinding& binding : _document.selectedEffect().getKeyBindings())
        if (!listed.contains(qt(binding.key))) listed << qt(binding.key);
    for (const QString& key : listed)
        lines << key.leftJustified(9) + qt(usage->getKeyboardMouseBindings().at(key.toStdString()));
    _keys->setText(lines.join('\n'));
    _keys->adjustSize();
    _keys->setVisible(_showsKeys && !lines.isEmpty());
}

} // namespace editor
