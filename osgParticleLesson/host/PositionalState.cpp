#include "host/PositionalState.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

namespace osgParticleLesson::host {
namespace {

struct KnownStages {
    struct Entry {
        const osg::Matrix* view;
        osg::observer_ptr<osgUtil::RenderStage> stage;
    };

    /// Never destroyed, because a viewer may draw as the process ends.
    static KnownStages& instance() {
        static auto* const stages = new KnownStages;
        return *stages;
    }

    std::mutex mutex;
    std::vector<Entry> entries;
};

osg::ref_ptr<osgUtil::RenderStage> stageBeingDrawn(const osg::State& state) {
    KnownStages& known = KnownStages::instance();
    const std::lock_guard lock(known.mutex);
    osg::ref_ptr<osgUtil::RenderStage> stage;
    for (const KnownStages::Entry& entry : known.entries)
        if (entry.view == &state.getInitialViewMatrix() && entry.stage.lock(stage)) break;
    return stage;
}

} // namespace

void noteRenderStage(osgUtil::CullVisitor& visitor) {
    osgUtil::RenderStage* const stage = visitor.getCurrentRenderStage();
    const osg::Matrix* const view = stage->getInitialViewMatrix();
    thread_local std::tuple<const void*, const void*, unsigned int> last;
    if (const decltype(last) now(stage, view, visitor.getTraversalNumber()); std::exchange(last, now) == now) return;

    KnownStages& known = KnownStages::instance();
    const std::lock_guard lock(known.mutex);
    const auto isStale = [&](const KnownStages::Entry& each) {
        return each.view == view || !each.stage.valid() || each.stage == stage;
    };
    known.entries.erase(std::remove_if(known.entries.begin(), known.entries.end(), isStale), known.entries.end());
    known.entries.push_back({view, stage});
}

namespace {

/// `listOf` gives a container's attributes, or null.
template <typename ListOf>
Positioned findInStage(const osg::State& state, osg::StateAttribute::Type type, unsigned int member,
                       const ListOf& listOf) {
    const osg::ref_ptr<osgUtil::RenderStage> stage = stageBeingDrawn(state);
    Positioned found;
    const auto search = [&](osgUtil::PositionalStateContainer* container, const osg::Matrixd& toStage) {
        const osgUtil::PositionalStateContainer::AttrMatrixList* const list = container ? listOf(*container) : nullptr;
        if (!list) return;
        for (const auto& [attribute, matrix] : *list)
            if (attribute->getType() == type && attribute->getMember() == member)
                found = {attribute.get(), matrix ? std::optional(*matrix * toStage) : std::nullopt};
    };
    if (!stage) return found;

    // The stage's own attributes are applied after inherited ones, so they win.
    search(stage->getInheritedPositionalStateContainer(), stage->getInheritedPositionalStateContainerMatrix());
    search(stage->getPositionalStateContainer(), {});
    return found;
}

} // namespace

Positioned findPositioned(const osg::State& state, osg::StateAttribute::Type type, unsigned int member) {
    return findInStage(state, type, member,
                       [](osgUtil::PositionalStateContainer& container) { return &container.getAttrMatrixList(); });
}

Positioned findPositionedTexGen(const osg::State& state, unsigned int unit) {
    return findInStage(state, osg::StateAttribute::TEXGEN, 0, [&](osgUtil::PositionalStateContainer& container) {
        const auto found = container.getTexUnitAttrMatrixListMap().find(unit);
        return found == container.getTexUnitAttrMatrixListMap().end() ? nullptr : &found->second;
    });
}

} // namespace osgParticleLesson::host
