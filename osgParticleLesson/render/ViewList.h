#pragma once

#include "render/ViewGpuWork.h"
#include "render/marks/ViewMarks.h"
#include "render/order/BinSorter.h"
#include "render/weather/ViewWeather.h"

#include <osgParticleLesson/ParticleDrawable.h>

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// The instances that one camera's cull has found. It belongs to that cull's state graph, so it lasts through the draw
/// and is used again for the next cull, as OSG's own leaves are.
class ViewList final : public osg::Referenced {
public:
    /// The list of the camera that the visitor is culling.
    static ViewList& of(osgUtil::CullVisitor& visitor);

    /// Call before adding an item whose frame is in that store.
    void addWorld(osgUtil::CullVisitor& visitor, const std::shared_ptr<FrameStore>& store);

    /// Does for an item what the visitor would do for the drawable, with the item's box in place of the drawable's.
    /// The item gets a leaf only if it is opaque or haze, or if the host has changed its drawable or its bin.
    void add(osgUtil::CullVisitor& visitor, ParticleDrawable& drawable, ViewItem item);

    ViewMarks& marks() { return _marks; }
    ViewWeather& weather() { return _weather; }

private:
    class ItemLeaf;

    ViewList();
    ~ViewList() override;

    void clear();
    BinSorter* findSorter(osgUtil::CullVisitor& visitor, const osg::StateSet& stateSet);
    void requestDetail(osgUtil::CullVisitor& visitor, bool isStock, ViewItem& item);
    void addLeaf(osgUtil::CullVisitor& visitor, ParticleDrawable& drawable, ViewItem item, bool mayShare);

    ViewFrames _frames;
    ViewDetail _detail;
    ViewShadows _shadows;
    ViewGpuWork _gpuWork;
    HostSignatures _signatures;
    ViewMarks _marks{_signatures, _detail};
    ViewWeather _weather;
    std::vector<osg::ref_ptr<BinSorter>> _sorters;
    std::size_t _sortersUsed = 0;
    std::vector<osg::ref_ptr<ItemLeaf>> _leaves;
    std::size_t _leavesUsed = 0;

    /// A leaf that is in no bin. OSG prunes the nodes of the state graph that have no leaf below them.
    osg::ref_ptr<osgUtil::RenderLeaf> _keeper;
    const osgUtil::StateGraph* _lastKept = nullptr;
};

} // namespace osgParticleLesson
