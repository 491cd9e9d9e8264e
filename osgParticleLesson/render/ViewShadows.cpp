#include "render/ViewShadows.h"

#include "light/SceneLight.h"
#include "render/ViewItem.h"

namespace osgParticleLesson {

osg::Matrixd ViewShadows::Map::fromView(const View& view) const {
    osg::Matrixd alongAxes;
    for (int axis = 0; axis < 3; ++axis)
        for (int from = 0; from < 3; ++from) alongAxes(from, axis) = _axes.at(axis)[from];
    alongAxes.preMultTranslate(view.eyeAnchor - _viewpoint.anchor);
    return osg::Matrixd::inverse(view.worldToView) * alongAxes;
}

StreamBuffer::Shared ViewShadows::Map::upload(osg::State& state) {
    StreamBuffer& stream = StreamBuffer::of(state);
    if (_serial == 0) {
        const auto& scene = static_cast<const SceneLight&>(*_frame->light);
        _casters.clear();
        for (std::size_t index = 0; _hasScene && index < scene.count(); ++index)
            if (const Frame* const frame = scene.node(index).frame.load(std::memory_order_relaxed))
                _casters.add(*frame, *scene.node(index).silhouettes);
        if (!_hasScene) _casters.add(*_frame, *_silhouettes);
        const osg::Vec3d& anchor = _viewpoint.anchor;
        _map.build(_casters.findPuffs(_viewpoint, _axes), {anchor * _axes[0], anchor * _axes[1], anchor * _axes[2]});
        if (_map.texels().size() > stream.mostTexels()) _map.build({}, {});
        _serial = StreamBuffer::makeSerial();
    }
    return stream.share(_serial, _map.texels().data(), _map.texels().size());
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
                      screen.projection(2, 3) != 0.0,
                      pixels};
    return map;
}

} // namespace osgParticleLesson
