#include "scene/Site.h"

#include "scene/MarkCallback.h"
#include "scene/ViewerCamera.h"

#include <osg/Switch>

namespace osgParticleLesson {

Site::Site(const std::shared_ptr<const CompiledEffect>& compiled, const Settings& settings, const BackendChoice& choice)
    : instance(compiled, choice.make(compiled, settings), Materials::of(*compiled, choice.source())) {
    followChoice(choice);
}

void Site::inherit(const Site& other, const osg::Node& node) {
    const Clock& clock = other.instance.clock();
    instance.clock().setSpeed(clock.speed(), 0.0);
    instance.clock().setPaused(clock.isPaused(), 0.0);
    if (clock.startTime()) instance.clock().setStartTime(*clock.startTime());
    instance.player().setStopped(other.instance.player().isStopped());
    if (!other._colliders) return;
    for (const auto& [name, link] : other._colliders->choices()) colliders(node).restoreChoice(name, link);
}

void Site::replace(const std::shared_ptr<const CompiledEffect>& compiled, const BackendChoice& choice, double effort) {
    instance.takeDueSteps();
    if (_colliders)
        _colliders->giveAgain(instance.player(), choice.isOnGpu() ? std::optional(findRegion()) : std::nullopt);
    instance.replace(compiled, choice.make(compiled, instance.timeline().settings()),
                     Materials::of(*compiled, choice.source()), effort);
    _eyes.reset();
    _sight.reset();
    followChoice(choice);
}

void Site::followChoice(const BackendChoice& choice) {
    const CompiledEffect& compiled = *instance.timeline().compiled();
    if (!_eyes) _eyes = EyeTracker::of(compiled);
    _findsGlobe = compiled.findsGlobe;
    _hasColliders = !compiled.colliders.empty();
    _watchesCameras = _eyes != nullptr;
    instance.attach(
        {_eyes ? _eyes->notes() : nullptr, choice.needsContextDrawable() ? choice.reportAwaitingSupport() : nullptr});
}

void Site::joinWorld(const osg::Node& root) {
    _root = root.getOrCreateObserverSet();
    instance.join(World::of(root));
}

void Site::beginFrame(const osg::NodeVisitor& visitor) {
    osg::Camera* const camera = statistics::areCollectedAnywhere() ? findViewerCamera(visitor) : nullptr;
    instance.world()->beginFrame(visitor, {camera ? camera->getView() : nullptr, visitor.getFrameStamp()});
}

ColliderFinder& Site::colliders(const osg::Node& node) {
    if (!_colliders) _colliders = std::make_unique<ColliderFinder>(node);
    return *_colliders;
}

void Site::trace(Hit& hit, const std::string& collider) {
    if (!_colliders) return;
    const Timeline& played = instance.timeline();
    const osg::Matrixd toWorld = played.compiled()->emitters[hit.emitter].world ? osg::Matrixd() : played.placement();
    hit.path = _colliders->trace(collider, hit.position * toWorld, osg::Matrixd::transform3x3(hit.normal, toWorld));
}

/// Where its particles may be in the coming frame, in the world.
osg::BoundingSphered Site::findRegion() const {
    const Timeline& played = instance.timeline();
    const osg::Matrixd& placement = instance.scene.placement;
    const osg::BoundingSphere typical = instance.bounds().typical();
    const double reach = 2.0 * (typical.center().length() + typical.radius()) + 5.0;
    osg::BoundingBoxd box = instance.player().comingSpawns();
    if (!played.settings().spawnsOnly) box.expandBy(osg::Vec3d());
    box = transformed(box, placement);
    for (std::size_t emitter = 0; emitter < played.compiled()->emitters.size(); ++emitter)
        box.expandBy(transformed(played.bound(emitter), played.nodeToWorld()));
    if (!box.valid()) box.expandBy(played.inputs().focus().value_or(placement.getTrans()));
    return {box.center(), box.radius() + reach * placement.getScale().x()};
}

void Site::placeMarks(const osg::NodePath& path, const osg::FrameStamp& stamp) {
    MarkLog& marks = *instance.marks();
    const std::shared_ptr<MarkStore>& store = instance.world()->marks(*path.front());
    const bool isNew = marks.store() != store;
    if (isNew) marks.join(store);

    // The fingerprint misses edits within state sets and callbacks, so sites take turns to look again.
    constexpr unsigned int framesBetweenLooks = 64;
    const bool isTurn = (stamp.getFrameNumber() + instance.player().settings().placeHash) % framesBetweenLooks == 0;
    if (!isNew && !isTurn && MarkLayer::fingerprint(path) == _markPath) return;
    const std::shared_ptr<MarkLayer> layer = store->layerFor(path);
    MarkCallback::attach(*layer, *path.front(), store);
    marks.setLayer(layer);
    _markPath = MarkLayer::fingerprint(path);
}

void Site::readGraph(const osg::NodePath& path, const osg::FrameStamp& stamp, const Shared& shared) {
    Player& played = instance.player();
    Instance::SceneInputs& scene = instance.scene;
    scene.isHidden = shared.isHidden;
    scene.maySleep = shared.sleepsWhileUnseen && !_hasColliders && !played.compiled()->variant.spawns;
    scene.budget.priority = static_cast<float>(shared.priority);

    // Steps that were taken before the node was in a scene may have had the wrong seed or placement, and are then
    // replayed.
    if (!instance.hostFrame()) {
        const std::uint32_t place =
            PathState::hashPlace(path, scene.placement, shared.effect ? shared.effect->getName() : "");
        const bool changesSeed = played.setPlaceHash(twin == 0 ? place : hashMix(place + twin));
        scene.mustSeek = changesSeed || surroundingsDiffer(played, scene);
    }

    // A host that plays an effect again may have moved it just before the seek, or just after.
    const bool isElsewhere = std::exchange(scene.wasSought, false) && scene.placement != played.givenPlacement();
    scene.mustSeek = scene.mustSeek || (isElsewhere && surroundingsDiffer(played, scene));
    if (instance.marks()) {
        instance.marks()->confirmSeek(isElsewhere);
        instance.marks()->setBudgetOwner(static_cast<const osg::Node*>(scene.budget.owner));
        placeMarks(path, stamp);
    }
    if (!_hasColliders && !_eyes) return;
    osg::Node& root = *path.front();
    colliders(shared.node).placeScenery(_pathState.sceneryOwner, root, stamp);
    scene.hasScenery = _colliders->scenery().scenery != nullptr;
    if (_hasColliders &&
        _colliders->update(played, root, stamp, instance.gpu() ? std::optional(findRegion()) : std::nullopt))
        scene.mustSeek = scene.mustSeek || instance.state() == Instance::State::Starting;
}

/// An instance that a switch hides casts no shadow, and gives no light.
void Site::joinLight(const osg::NodePath& path, const osg::FrameStamp& stamp) {
    for (std::size_t index = 0; index + 1 < path.size(); ++index)
        if (const osg::Switch* const toggle = path[index]->asSwitch();
            toggle && !toggle->getChildValue(path[index + 1]))
            return;
    instance.joinLight(stamp);
}

void Site::noteView(osgUtil::CullVisitor& visitor) {
    instance.wasSeen = true;
    if (_eyes && _colliders) _eyes->see(visitor, instance.timeline(), _colliders->scenery());
}

void Site::supply(const Supplies& supplies) {
    instance.supply(supplies);
    if (_sight) _sight->invalidate();
}

void Site::prepareSight() {
    if (!_sight) _sight = std::make_unique<SightIndex>();
    instance.catchUp();
    if (instance.state() == Instance::State::Asleep || instance.isFrameStale()) _sight->invalidate();
    if (!_sight->shows(instance.timeline())) instance.refreshFrame();
}

const SightIndex& Site::sight() {
    if (!_sight->shows(instance.timeline()))
        _sight->build(instance.timeline(), instance.bounds().materials().silhouettes, *instance.frame());
    return *_sight;
}

} // namespace osgParticleLesson
