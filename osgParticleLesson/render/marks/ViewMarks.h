#pragma once

#include "host/HostSignature.h"
#include "marks/MarkStore.h"
#include "render/ViewDetail.h"
#include "render/marks/MarkLeaf.h"

#include <osgUtil/CullVisitor>

#include <deque>

namespace osgParticleLesson {

/// The marks that one camera's cull has found. Those that see the same state from the host share a leaf.
class ViewMarks {
public:
    ViewMarks(HostSignatures& signatures, ViewDetail& detail) : _signatures(signatures), _detail(detail) {}

    /// Call before each cull.
    void clear();

    /// Call when the visitor has culled all that is below `carrier`, and has yet to leave it.
    void add(osgUtil::CullVisitor& visitor, const osg::Node& carrier,
             const std::vector<std::shared_ptr<MarkSource>>& sources);

private:
    /// The layers whose marks can be drawn in each other's state.
    struct Group {
        std::uint64_t signature;
        osgUtil::RenderBin* bin;
        osgUtil::StateGraph* hostState;
        MarkVantage vantage;
    };

    /// The marks of one emitter in one group.
    struct Batch {
        std::size_t group = 0;
        const MarkList* first = nullptr;
        bool isOnGlobe = false;
        MarkSelection selection;
    };

    /// A source that the view shows, and its group.
    using Found = std::pair<const MarkSource*, std::size_t>;

    std::size_t select(Span<const Found> sources, double hostTime, double coarseness);
    void selectUnderBudget(Span<const Found> sources, double hostTime);
    std::optional<std::size_t> findGroup(osgUtil::CullVisitor& visitor, const osg::Node& carrier,
                                         const MarkLayer& layer);
    Batch& batchFor(std::size_t group, const MarkList& list, bool isOnGlobe);
    MarkLeaf& startLeaf();
    void addLeaves(osgUtil::CullVisitor& visitor, std::size_t group);

    HostSignatures& _signatures;
    ViewDetail& _detail;
    std::vector<osg::ref_ptr<MarkLeaf>> _leaves;
    std::size_t _leavesUsed = 0;

    // These last for one add(), and are kept only so that a cull allocates nothing.
    std::vector<Group> _groups;
    std::vector<Found> _unlimited, _budgeted;
    std::vector<std::size_t> _batchSizes;
    std::deque<Batch> _batches;
    std::size_t _batchesUsed = 0;
    std::optional<Inputs> _inputs;
};

} // namespace osgParticleLesson
