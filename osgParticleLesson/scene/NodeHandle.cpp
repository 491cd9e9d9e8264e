#include "scene/NodeHandle.h"

#include <osg/GraphicsContext>

namespace osgParticleLesson {
namespace {

class FirstInstance final : public PlayerOwner {
public:
    explicit FirstInstance(NodeHandle& handle) : _handle(handle) {}

    Player& player() override { return _handle.first().player(); }
    void takeDueSteps() override { _handle.first().catchUp(); }
    void trace(Hit& hit, const std::string& collider) override { _handle.sites().first().trace(hit, collider); }

private:
    NodeHandle& _handle;
};

std::unique_ptr<Site> makeFirstSite(const Compilation& compilation, const BackendChoice& choice) {
    const StandardFloatMode mode;
    return std::make_unique<Site>(compilation.compiled(), Settings(), choice);
}

} // namespace

NodeHandle::NodeHandle(ParticleNode& node, Effect* effect)
    : _node(node), _effect(effect), _compilation(Compilation::of(effect)),
      _sites(makeFirstSite(*_compilation, _backendChoice)),
      _simulation(PlayerOwner::show(std::make_unique<FirstInstance>(*this))) {
    _takesPartInLight = _compilation->compiled()->takesPartInLight;
    _drawables.rebuild(_node, _compilation->compiled(), _backendChoice);
    fitDrawables();
}

std::unique_ptr<Site> NodeHandle::makeSite(bool isFirst) const {
    const Player& model = first().player();
    Settings settings = model.settings();
    settings.firstPlaceHash =
        isFirst ? std::nullopt : std::optional(settings.firstPlaceHash.value_or(settings.placeHash));
    auto site = std::make_unique<Site>(model.compiled(), settings, _backendChoice);
    site->instance.player().setSettings(settings);
    site->inherit(_sites.first(), _node);
    if (_supplies) site->supply(*_supplies);
    return site;
}

void NodeHandle::setEffect(Effect* effect) {
    _effect = effect;
    followEffect();
}

void NodeHandle::setBackend(ParticleNode::Backend backend) {
    _backendChoice.request(backend);
    followEffect();
}

void NodeHandle::setMemoryLimit(std::size_t bytes) {
    command(Change::Setting, [&](Instance& each) { each.player().setMemoryLimit(bytes); });
    followEffect();
}

void NodeHandle::setSeed(std::uint32_t seed) {
    command(Change::Event, [&](Instance& each) {
        each.player().setSeed(seed,
                              &each == &first() ? std::nullopt : std::optional(first().player().settings().placeHash));
        if (each.followPlayer(false)) _node.dirtyBound();
    });
}

void NodeHandle::setPlacementFunction(const PlacementFunction& function) {
    if (function) _sites.keepFirst();
    _hasPlacementFunction = function != nullptr;
    command(Change::Event, [&](Instance& each) { each.player().setPlacementFunction(function); });
}

bool NodeHandle::spawn(const SpawnPoint& point, std::optional<double> time) {
    allowSpawns();
    bool isTaken = false;
    command(Change::Event, [&](Instance& each) { isTaken = each.player().spawn(point, time); });
    for (std::size_t index = 0; isTaken && index < _sites.all().size(); ++index) _sites.all()[index]->noteSpawn(point);
    return isTaken;
}

bool NodeHandle::supply(const std::string& emitter, const std::vector<SuppliedParticle>& particles,
                        std::optional<double> time) {
    const StandardFloatMode mode;
    if (_compilation->isOutOfDate()) followEffect();
    const std::optional<std::size_t> index = findEmitter(*_compilation->compiled(), emitter);
    if (!index || !canBeSupplied(_compilation->compiled()->emitters[*index])) return false;
    Variant wanted = _variant;
    if (const auto place = std::lower_bound(wanted.supplied.begin(), wanted.supplied.end(), emitter);
        place == wanted.supplied.end() || *place != emitter)
        wanted.supplied.insert(place, emitter);
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::variantOf(_compilation->compiled(), wanted);

    first().takeDueSteps();
    const Player& player = first().player();
    if (particles.size() > player.settings().memoryLimit / Population(*compiled, *index).bytesPerParticle())
        return false;
    Inputs inputs(*compiled);
    inputs.setParameters(player.parameters());
    inputs.setClock(*compiled, 0, 1.0, player.seed());
    const SuppliedSeries* const last =
        _supplies && _supplies->count(emitter) > 0 ? _supplies->at(emitter).get() : nullptr;
    const std::shared_ptr<SuppliedSet::Recycler> recycler = last ? last->recycler : SuppliedSet::makeRecycler();
    const std::shared_ptr<const SuppliedSet> set =
        SuppliedSet::of({compiled, *index, player.timeline().nodeToWorld(), inputs, recycler}, particles);
    if (!set) return false;

    if (!_supplies) _supplies = std::make_unique<Supplies>();
    (*_supplies)[emitter] = std::make_shared<const SuppliedSeries>(last, SuppliedSeries::Entry{set, time}, recycler);
    if (!(std::exchange(_variant, wanted) == wanted)) followEffect();
    for (const std::unique_ptr<Site>& site : _sites.all()) {
        site->instance.wake();
        site->supply(*_supplies);
        if (!particles.empty()) site->noteSpawn({particles[0].position});
    }
    _node.dirtyBound();
    return true;
}

void NodeHandle::allowSpawns() {
    if (!std::exchange(_variant.spawns, true)) followEffect();
}

void NodeHandle::setSleepsWhileUnseen(bool sleeps) {
    if (sleeps != _sleepsWhileUnseen) command(Change::Setting, [](Instance& /*each*/) {});
    _sleepsWhileUnseen = sleeps;
}

std::map<std::string, NodeLink> NodeHandle::chosenColliders() const {
    const ColliderFinder* const colliders = std::as_const(_sites.first()).colliders();
    return colliders ? colliders->choices() : std::map<std::string, NodeLink>();
}

/// Takes up any edit of the effect, and chooses the back end again.
void NodeHandle::followEffect() {
    const StandardFloatMode mode;
    for (const std::unique_ptr<Site>& site : _sites.all()) site->instance.takeDueSteps();
    _compilation = Compilation::of(_effect);
    const std::shared_ptr<const CompiledEffect> compiled =
        CompiledEffect::variantOf(_compilation->compiled(), _variant);
    if (_backendChoice.choose(compiled, first().player().timeline())) {
        // An edit should show within a few frames, even if the past can then only be approximated.
        constexpr double editEffort = 0.04;
        const double effort = compiled->effect != first().player().compiled()->effect
                                  ? editEffort / static_cast<double>(_sites.all().size())
                                  : 1.0;
        for (const std::unique_ptr<Site>& site : _sites.all()) {
            site->replace(compiled, _backendChoice, effort);
            if (_supplies) site->supply(*_supplies);
        }
    } else if (_drawables.hasContextDrawable() != _backendChoice.needsContextDrawable()) {
        for (const std::unique_ptr<Site>& site : _sites.all()) {
            site->instance.wake();
            site->followChoice(_backendChoice);
        }
    } else {
        return;
    }
    _takesPartInLight = compiled->takesPartInLight;
    _drawables.rebuild(_node, compiled, _backendChoice);
    _drawables.fit(_sites);
}

bool NodeHandle::isFinished() const {
    const StandardFloatMode mode;
    return std::all_of(_sites.all().begin(), _sites.all().end(), [](const std::unique_ptr<Site>& site) {
        site->instance.catchUp();
        return site->instance.player().isFinished();
    });
}

/// Whether the driver, the parameters or a draw may have changed where the effect should run.
bool NodeHandle::needsNewChoice(const Site& site) {
    if (_backendChoice.requested() == ParticleNode::Backend::Cpu) return false;
    return _backendChoice.readDriverSupport() || site.instance.player().hasNewParameters() ||
           (site.instance.drawReport().wantsSample && _backendChoice.wantSample());
}

/// Returns false if the instance rests in this frame.
bool NodeHandle::play(Site& site, const osg::NodeVisitor& visitor) {
    const osg::NodePath& path = visitor.getNodePath();
    const osg::FrameStamp& stamp = *visitor.getFrameStamp();
    Instance& instance = site.instance;
    site.enterWorld(visitor);
    site.isTouched = false;
    const bool isEdited = _compilation->isOutOfDate();
    if (!isEdited && instance.staysFinished(stamp)) {
        if (instance.marks()) site.placeMarks(path, stamp);
        return false;
    }

    const StandardFloatMode mode;
    instance.takeDueSteps();
    if (needsNewChoice(site) || isEdited) followEffect();
    site.readPath(path);
    instance.scene.conditions.isPlaced = instance.scene.conditions.isPlaced || _hasPlacementFunction;

    // An effect starts when it first has a place.
    if (!instance.scene.conditions.isPlaced && !instance.hostFrame()) return false;
    site.readGraph(path, stamp, {_node, _effect.get(), priority, _sleepsWhileUnseen, _backendChoice.isRefused()});
    if (instance.staysIdle(stamp)) return false;
    if (_takesPartInLight) site.joinLight(path, stamp);
    instance.schedule(stamp);

    // The host's function must not be called from a worker.
    if (_hasPlacementFunction) instance.takeDueSteps();
    return true;
}

void NodeHandle::update(const osg::NodeVisitor& visitor) {
    const osg::FrameStamp* const stamp = visitor.getFrameStamp();
    if (!stamp || !std::isfinite(stamp->getSimulationTime()) || visitor.getNodePath().empty()) return;
    Site* site = _sites.visitOnly(visitor.getNodePath(), *stamp);
    if (!site) {
        const StandardFloatMode mode;
        const std::size_t before = _sites.all().size();
        site = _sites.visit(visitor, [this](bool isFirst) { return makeSite(isFirst); });
        if (_sites.all().size() < before) {
            _drawables.fit(_sites);
            _node.dirtyBound();
        }
    }
    if (!site) return;

    // osgViewer asks for the scene's bound between update and cull, and that runs the world.
    const bool plays = play(*site, visitor);
    if (plays) _node.dirtyBound();
    if (_finishActions.areWanted() && (plays || _finishActions.areOutstanding(stamp->getSimulationTime())))
        _finishActions.schedule(_node, visitor);
}

void NodeHandle::cull(osgUtil::CullVisitor& visitor) {
    Site& site = _sites.findNearest(visitor);
    Instance& instance = site.instance;
    instance.takeDueSteps(true);
    const Instance::State state = instance.state();
    bool shows = state != Instance::State::Starting && state != Instance::State::Finished;

    // OSG culls by the bound of all instances, and visits a node that has glare or is on the GPU wherever it is.
    const InstanceBounds& bounds = instance.bounds();
    const auto isInView = [&] {
        return !bounds.materials().areBounded || !bounds.sphere().valid() ||
               _drawables.canShow(visitor, bounds.sphere());
    };
    shows = shows && (!bounds.materials().hasGlare || bounds.materials().keepsPixels || instance.gpu() || isInView());
    if (shows && (_sleepsWhileUnseen || site.watchesCameras() || instance.isFrameStale())) {
        const StandardFloatMode mode;
        const std::lock_guard lock(_mutex);
        const bool isSeen = (_sites.hasOne() && !instance.gpu()) || isInView();
        if (instance.state() == Instance::State::Asleep ? isSeen : instance.isFrameStale()) instance.refreshFrame();
        if (isSeen) site.noteView(visitor);
        shows = instance.state() != Instance::State::Asleep;
    }
    if (shows) instance.noteSize(visitor);
    const Frame* const frame = shows ? instance.frame() : nullptr;
    if (frame && !frame->isBlank) _drawables.cull(_node, visitor, &instance);
    else if (_node.getNumChildren() != _drawables.size()) _drawables.cull(_node, visitor, nullptr);
}

void NodeHandle::fitDrawables() {
    bool hasChanged = false;
    if (_sites.hasOne()) {
        first().takeDueSteps(true);
        hasChanged = first().takeBoundsChange();
    }
    for (std::size_t index = 0; !_sites.hasOne() && index < _sites.all().size(); ++index) {
        _sites.all()[index]->instance.takeDueSteps(true);
        hasChanged = _sites.all()[index]->instance.takeBoundsChange() || hasChanged;
    }
    if (hasChanged) _drawables.fit(_sites);
}

void NodeHandle::prepareFor(const osg::NodeVisitor& visitor) {
    _node.getBound();
    _drawables.count(_sites.hasOne() ? first() : _sites.findNearest(visitor).instance);
}

std::optional<osg::BoundingSphere> NodeHandle::findBound() {
    fitDrawables();
    if (_node.getNumChildren() != _drawables.size()) return std::nullopt;
    osg::BoundingSphere bound = first().bounds().sphere();
    for (std::size_t index = 1; !_sites.hasOne() && index < _sites.all().size(); ++index)
        bound.expandBy(_sites.all()[index]->instance.bounds().sphere());
    return bound;
}

Diagnostics NodeHandle::diagnose() {
    first().takeDueSteps();
    const std::shared_ptr<const CompiledEffect> compiled =
        CompiledEffect::variantOf(Compilation::of(_effect)->compiled(), _variant);
    const bool isCurrent = first().state() != Instance::State::Starting && compiled == first().player().compiled();
    Diagnostics diagnostics = isCurrent ? _simulation.getDiagnostics() : compiled->diagnostics;
    const Diagnostics& ofImages = Materials::of(*compiled, _backendChoice.source()).diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
    DrawReports::Report drawn;
    for (const std::unique_ptr<Site>& site : _sites.all()) {
        const DrawReports::Report own = site->instance.drawReport();
        drawn.isCutShort = drawn.isCutShort || own.isCutShort;
        if (!drawn.fault) drawn.fault = own.fault;
    }
    if (drawn.isCutShort)
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "some particles were not drawn, for lack of memory in the process or the driver",
                               {},
                               0});
    if (drawn.fault) diagnostics.push_back(*drawn.fault);
    if (const ColliderFinder* const colliders = std::as_const(_sites.first()).colliders())
        colliders->diagnose(diagnostics);
    _backendChoice.diagnose(*compiled, diagnostics);
    return diagnostics;
}

bool NodeHandle::readBack(osg::GraphicsContext& context) {
    command(Change::Setting, [](Instance& /*each*/) {});
    if (!_backendChoice.isOnGpu()) return true;
    if (_backendChoice.isRefused() || !context.makeCurrent()) return false;
    const StandardFloatMode mode;
    const bool isRead = first().gpu()->readBack(*context.getState(), first().refreshFrame());
    context.releaseContext();
    return isRead;
}

} // namespace osgParticleLesson
