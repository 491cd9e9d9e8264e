#include "render/ViewShadows.h"

#include "base/Affine.h"
#include "light/SceneLight.h"
#include "render/ViewItem.h"

namespace osgParticleLesson {
namespace {

/// The maps that the views of one graphics context share, which only its draw thread uses.
class SlowShadowsOfContext : public osg::Referenced {
public:
    explicit SlowShadowsOfContext(unsigned int /*contextID*/) {}

    template <typename Serves> std::shared_ptr<SlowShadows> find(const Serves& serves) const {
        for (const std::shared_ptr<SlowShadows>& each : _all)
            if (serves(*each)) return each;
        return nullptr;
    }

    /// One that may be built anew: that of the nearest eye, or else a new one.
    std::shared_ptr<SlowShadows> spareFor(const SceneLight::Moment& moment, const osg::Vec3d& eye) {
        constexpr unsigned int framesKept = 60;
        _all.erase(std::remove_if(
                       _all.begin(), _all.end(),
                       [&](const auto& each) { return moment.frameNumber - each->moment().frameNumber > framesKept; }),
                   _all.end());
        std::shared_ptr<SlowShadows> nearest;
        for (const std::shared_ptr<SlowShadows>& each : _all)
            if (each->moment().world == moment.world && !(each->lastUse == moment) &&
                (!nearest || (each->viewpoint().eye - eye).length2() < (nearest->viewpoint().eye - eye).length2()))
                nearest = each;
        return nearest ? nearest : _all.emplace_back(std::make_shared<SlowShadows>());
    }

private:
    std::vector<std::shared_ptr<SlowShadows>> _all;
};

} // namespace

osg::Matrixd ViewShadows::Map::fromView(const View& view) const {
    osg::Matrixd alongAxes;
    for (int axis = 0; axis < 3; ++axis)
        for (int from = 0; from < 3; ++from) alongAxes(from, axis) = _axes.at(axis)[from];
    alongAxes.preMultTranslate(view.eyeAnchor - _viewpoint.anchor);
    return osg::Matrixd::inverse(view.worldToView) * alongAxes;
}

void ViewShadows::Map::build(osg::State& state) {
    const auto& scene = static_cast<const SceneLight&>(*_frame->light);
    _casters.all.clear();
    for (std::size_t index = 0; _hasScene && index < scene.count(); ++index)
        if (const Frame* const frame = scene.instance(index).frame.load(std::memory_order_relaxed))
            _casters.add(*frame, *scene.instance(index).silhouettes);
    if (!_hasScene) _casters.add(*_frame, *_silhouettes);

    SlowShadowsOfContext& known = *state.get<SlowShadowsOfContext>();
    if (_hasScene)
        _slow = known.find([&](SlowShadows& each) {
            return each.suits(scene.moment(), _viewpoint, _axes) && each.takeOver(_casters.all);
        });
    _casters.measure(_viewpoint);
    const Casters::Thinning thinning = _slow ? Casters::Thinning{_slow->level(), 0.0} : _casters.findThinning();
    if (_hasScene && thinning.puffs >= SlowShadows::fewestPuffs) {
        _slow = known.spareFor(scene.moment(), _viewpoint.eye);
        _slow->build(_casters.all, scene.moment(), _viewpoint, _axes, thinning.level);
    }
    if (_slow) _slow->lastUse = scene.moment();
    const Span<Puff> puffs = _casters.findPuffs(_viewpoint, _axes, thinning.level);
    _map.build({puffs.begin(), puffs.size()}, ShadowMap::along(_axes, _viewpoint.anchor));
}

StreamBuffer::Shared ViewShadows::Map::upload(osg::State& state) {
    StreamBuffer& stream = StreamBuffer::of(state);
    const auto texels = [&] { return _map.texels().size() + (_slow ? _slow->map().texels().size() : 0); };
    if (_serial == 0) {
        build(state);
        if (texels() > stream.mostTexels()) {
            _slow.reset();
            _map.build({}, {});
        }
        _serial = StreamBuffer::makeSerial();
    }
    return stream.share(_serial, texels(), [this](void* target) {
        auto* const first = static_cast<ShadowMap::Texel*>(target);
        _map.copyTo(first, {}, _slow != nullptr);
        if (_slow)
            _slow->map().copyTo(first + _map.texels().size(),
                                ShadowMap::along(_axes, _viewpoint.anchor - _slow->viewpoint().anchor), false);
    });
}

ViewShadows::Map& ViewShadows::mapFor(const ViewItem& item, const View& view, const host::Lights& lights,
                                      const Screen& screen) {
    const Frame& frame = *item.frame;
    const ShadowMap::Axes axes = ShadowMap::axesFor(lights.towardsSun(view.worldToView, frame.globe.get(), view.eye));
    const auto pixels = static_cast<float>(ViewDetail::pixelsPerUnit(screen));

    // Each node works the eye and the sun out through its own matrices, so they differ by rounding.
    for (std::size_t index = 0; index < _count; ++index)
        if (Map& map = _maps[index];
            (item.isLightCurrent ? map._hasScene && map._frame->light == frame.light : map._frame == &frame) &&
            (map._axes[2] - axes[2]).length() < 0.005 && map._viewpoint.pixelsPerUnit == pixels &&
            (map._viewpoint.eye - view.eye).length() < 1.0)
            return map;
    if (_count == _maps.size()) _maps.emplace_back();
    Map& map = _maps[_count++];
    map._frame = &frame;
    map._hasScene = item.isLightCurrent;
    map._silhouettes = item.silhouettes;
    map._axes = axes;
    map._serial = 0;
    const osg::Vec3d sunInView = osg::Matrixd::transform3x3(-axes[2], view.worldToView);
    map._viewpoint = {osg::Matrixd::translate(-view.eyeAnchor) * view.worldToView,
                      view.eye,
                      view.eyeAnchor,
                      item.cullsPieces ? Frustum(screen.projection).extrudedTowards(sunInView) : Frustum(),
                      isPerspectiveProjection(screen.projection),
                      pixels};
    return map;
}

} // namespace osgParticleLesson
