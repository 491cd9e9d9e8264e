#include "particletool/Environment.h"

#include "particletool/Numbers.h"
#include "particletool/Wind.h"

#include <osgParticleLesson/Surroundings.h>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

/// Moves the scene as the editor's preview does: it starts at the origin, and the ground stays below it.
struct Travel : osg::NodeCallback {
    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        const osg::Vec3d place = velocity * visitor->getFrameStamp()->getSimulationTime();
        mover->setMatrix(osg::Matrixd::translate(place));
        static_cast<Outdoors*>(node)->follow(place, groundHeight);
        traverse(node, visitor);
    }

    osg::ref_ptr<osg::MatrixTransform> mover = new osg::MatrixTransform;
    double groundHeight = 0.0;
    osg::Vec3d velocity;
};

} // namespace

Environment::Environment(const RenderOptions& options)
    : _background(parseNumbers(options.background, 3, "--background takes red, green and blue, as in '0.4 0.6 0.9'")),
      _sun(parseNumbers(options.sun, 2, "--sun takes an azimuth and an elevation in degrees, as in '90 15'")),
      _wind(parseNumbers(options.wind, 3, "--wind takes X, Y and Z, as in '5 0 0'")),
      _velocity(parseNumbers(options.velocity, 3, "--velocity takes X, Y and Z, as in '0 200 0'")),
      _eye(parseNumbers(options.eye, 3, "--eye takes X, Y and Z, as in '0 -20 2'")),
      _target(parseNumbers(options.target, 3, "--target takes X, Y and Z, as in '0 0 5'")),
      _fieldOfView(options.fieldOfView), _ground(options.ground), _sea(options.sea) {
    if (_sun && _background) throw UsageError("--sun brings a sky, so it cannot have --background");
    if (!options.windFile.empty()) _windField = loadWindAt(options.windFile, options.place);
}

void Environment::surround(Input& input, bool seeks) {
    _shown = input.scene;
    if (!_sun && !_wind && !_windField && !_velocity && !_ground && !_sea) return;
    const osg::ref_ptr travel = new Travel;
    travel->groundHeight = -_ground.value_or(0.0);
    travel->velocity = _velocity.value_or(osg::Vec3d());
    travel->mover->addChild(_shown);

    // A seek needs the path, to show a trail.
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        const osg::MatrixList mounts = node->getWorldMatrices(travel->mover);
        if (seeks && _velocity && mounts.size() == 1)
            node->setPlacementFunction([mount = mounts[0], velocity = *_velocity](double time) {
                return mount * osg::Matrixd::translate(velocity * time);
            });
    }
    const osg::ref_ptr outdoors = new Outdoors;
    outdoors->addUpdateCallback(travel);
    outdoors->addChild(travel->mover);
    if (_sea || _ground)
        outdoors->setSurface(_sea ? Outdoors::Surface::Sea : Outdoors::Surface::Ground, _sea.value_or(0.0));
    if (_sun) outdoors->setSun(_sun->x(), _sun->y());
    if (_wind) setWind(*outdoors, *_wind);
    if (_windField) setWindField(*outdoors, _windField);
    input.scene = outdoors;
}

PreferredView Environment::viewAt(double time, double aspect) {
    if (!_view) _view = findView(*_shown, aspect);
    PreferredView view = *_view;
    const osg::Vec3d place = _velocity.value_or(osg::Vec3d()) * time;
    view.eye = _eye.value_or(view.eye) + place;
    view.target = _target.value_or(view.target) + place;
    if (view.eye == view.target) throw UsageError("--eye and --target must differ");
    if (_eye || _target)
        view.up = ((view.eye - view.target) ^ osg::Vec3d(osg::Z_AXIS)).length2() > 0.0 ? osg::Z_AXIS : osg::Y_AXIS;
    view.fieldOfView = _fieldOfView.value_or(view.fieldOfView);
    if (_background) view.background = {*_background, 1.0};
    return view;
}

} // namespace particleTools
