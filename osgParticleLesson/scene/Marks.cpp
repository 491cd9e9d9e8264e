#include <osgParticleLesson/Scene.h>

#include "marks/MarkLaunch.h"
#include "world/World.h"

namespace osgParticleLesson {
namespace {

std::shared_ptr<MarkStore> findCurrentStore(const osg::Node& root) {
    if (const std::shared_ptr<World> world = World::find(root)) world->run();
    return MarkStore::find(root);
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
    const std::shared_ptr<MarkStore> store = findCurrentStore(root);
    if (!store) return marks;
    const StandardFloatMode mode;
    store->tidy();
    const MarkStore::Reader reader(*store);
    for (const std::shared_ptr<MarkSource>& source : reader.sources)
        for (const MarkList& list : source->lists) copyMarks(list, source->timeAt(simulationTime), marks);
    std::stable_sort(marks.begin(), marks.end(), [](const Particle& one, const Particle& other) {
        return std::pair(one.emitter, other.age) < std::pair(other.emitter, one.age);
    });
    return marks;
}

void clearMarks(osg::Node& root) {
    if (const std::shared_ptr<MarkStore> store = findCurrentStore(root)) store->clear();
}

} // namespace osgParticleLesson
