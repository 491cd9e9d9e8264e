#pragma once

#include "render/ParticlePass.h"
#include "render/Statistics.h"
#include "render/ViewFrames.h"
#include "render/order/SeenBound.h"

#include <osgUtil/RenderBin>

namespace osgParticleLesson {

/// The sort callback that a bin which is sorted from back to front has for one frame, and the list of the items that
/// the cull has found for that bin.
///
/// OSG sorts whole drawables by their centres, and draws each by itself. This puts the items into one ParticlePass
/// instead. It cuts that, and any large unsorted array, at the host's objects that they overlap, so that a trail which
/// runs through a cloud is dimmed only behind it. Each piece gets a leaf in the bin.
class BinSorter final : public osgUtil::RenderBin::SortCallback {
public:
    explicit BinSorter(ViewFrames& frames);

    void clear() { items.clear(); }
    void sortImplementation(osgUtil::RenderBin* bin) override;

    std::vector<ViewItem> items;
    statistics::Sink statistics;

protected:
    ~BinSorter() override;

private:
    class StandInLeaf;

    /// A leaf that is not part of the pass: the host's, or a slice of an array.
    struct Other {
        osgUtil::RenderLeaf* leaf;
        SeenBound bound;
        std::size_t order; ///< Orders those of equal depth.
    };

    struct Array {
        const ViewItem* item;
        SeenBound bound;
    };

    StandInLeaf& makeStandIn(const ViewItem& example, float depth, bool isDynamic);
    void separate(const osgUtil::RenderBin::RenderLeafList& leaves);
    void findCuts(const Array& array);
    void sliceArrays();
    void cutPass(osgUtil::RenderBin::RenderLeafList& leaves);

    ViewFrames& _frames;
    osgUtil::RenderStage* _stage = nullptr;
    ParticlePass _pass;
    std::vector<const ViewItem*> _inPass;
    std::vector<Array> _arrays;
    std::vector<Other> _others;         ///< From far to near.
    std::vector<SeenBound> _hostBounds; ///< The bounds of the leaves that are not particles.
    std::vector<float> _cuts;
    std::vector<osg::ref_ptr<StandInLeaf>> _standIns;
    std::size_t _standInsUsed = 0;
};

} // namespace osgParticleLesson
