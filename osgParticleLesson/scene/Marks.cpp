#include <osgParticleLesson/Scene.h>

#include "base/Descend.h"
#include "marks/MarkLaunch.h"
#include "world/World.h"

namespace osgParticleLesson {
namespace {

bool passesThrough(const MarkLayer& layer, const osg::Node& node) {
    return std::any_of(layer.links().begin(), layer.links().end(),
                       [&](const MarkLayer::Link& link) { return link.node.get() == &node; });
}

/// Whether the store has marks of nodes below that root, though it may be that of a view with another.
bool reaches(const MarkStore& store, const osg::Node& root) {
    bool isFound = false;
    store.forEachLayer([&](const MarkLayer& layer) {
        for (const MarkLayer::Link& link : layer.links())
            isFound = isFound || (link.node.valid() && isWithin(*link.node, root));
    });
    return isFound;
}

void runWorld(const osg::Node& root) {
    if (const std::shared_ptr<World> world = World::find(root)) world->run();
}

void copyMarks(const MarkList& list, double time, std::vector<Particle>& copies) {
    Inputs view(*list.compiled());
    for (std::size_t index = 0; index < list.size(); ++index) {
        const Mark& mark = list[index];
        if (!mark.showsAt(time)) continue;
        const ShownMark shown(list, index, time);
        setMarkView(view, mark.position, {});
        showMarks(list.code(), {&shown, 1}, view,
                  [&](const Interpreter& results, std::size_t /*first*/, std::size_t /*count*/) {
                      const auto slot = [&](int number) { return *results.extra(number); };
                      copies.push_back({static_cast<unsigned int>(list.emitter()),
                                        0,
                                        mark.position + osg::Vec3d(slot(marked::Center), slot(marked::Center + 1),
                                                                   slot(marked::Center + 2)),
                                        {},
                                        static_cast<float>(time - mark.birth),
                                        mark.life,
                                        slot(marked::Normal + 3),
                                        {slot(marked::Color), slot(marked::Color + 1), slot(marked::Color + 2),
                                         slot(marked::Color + 3)}});
                  });
    }
}

} // namespace

std::vector<Particle> getMarks(const osg::Node& root, double simulationTime) {
    std::vector<Particle> marks;
    const StandardFloatMode mode;
    for (const auto& [top, store] : MarkStore::findAll()) {
        // Where one root is below another, a node's marks are with the one that updated it first.
        const bool isBelow = isWithin(*top, root);
        if (!isBelow && !isWithin(root, *top)) continue;
        runWorld(*top);
        store->tidy();
        const MarkStore::Reader reader(*store);
        for (const std::shared_ptr<MarkSource>& source : reader.sources)
            for (const MarkList& list : source->lists)
                if (isBelow || passesThrough(*source->layer, root))
                    copyMarks(list, source->timeAt(simulationTime), marks);
    }
    std::stable_sort(marks.begin(), marks.end(), [](const Particle& one, const Particle& other) {
        return std::pair(one.emitter, other.age) < std::pair(other.emitter, one.age);
    });
    return marks;
}

void clearMarks(osg::Node& root) {
    for (const auto& [top, store] : MarkStore::findAll()) {
        if (!isWithin(*top, root) && !reaches(*store, root)) continue;
        runWorld(*top);
        store->clear();
    }
}

} // namespace osgParticleLesson
