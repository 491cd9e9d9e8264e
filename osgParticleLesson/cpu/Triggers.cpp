#include "cpu/Triggers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace osgParticleLesson {
namespace {

/// The ids of children have a birth source that no emitter has, a hash of their parent and trigger, and their number.
std::uint64_t firstChildId(const Trigger& trigger, std::uint64_t parent) {
    const std::uint32_t family =
        hashMix(hashMix(static_cast<std::uint32_t>(trigger.emitter << 8U | trigger.moduleIndex) + 1) +
                static_cast<std::uint32_t>(parent >> 32U));
    return std::uint64_t{0xFF} << birthIndexBits | std::uint64_t{hashMix(family + static_cast<std::uint32_t>(parent))}
                                                       << birthSourceShift;
}

/// Whether a child survives thinning to `share`. The survivors are spread evenly over each family's numbers.
bool isKeptChild(std::uint64_t family, std::uint32_t number, double share) {
    const double phase = fractionOf(hashMix(static_cast<std::uint32_t>(family >> birthSourceShift)));
    return std::floor(phase + (number + 1) * share) > std::floor(phase + number * share);
}

} // namespace

void Triggers::emit(const Trigger& trigger, const Event& event, std::size_t target) {
    const std::vector<std::size_t>& order = _compiled.wiring.order;
    const bool isLate =
        static_cast<std::size_t>(std::find(order.begin(), order.end(), target) - order.begin()) < _emittersStepped;

    // After a stop, a trigger cannot emit into an emitter that has had its step, so that cycles of triggers end.
    if (isLate && _timeline.hasEndedBirths()) return;
    std::vector<ChildBirth>& pendingChildren = _emitters[target].extras()->pendingChildren;
    const std::optional<Marking>& marking = _compiled.emitters[target].marking;
    const std::size_t room = marking ? marking->room : _emitters[target].capacity();
    const float births = std::min(event.slots[event::Births],
                                  static_cast<float>(std::max(room, pendingChildren.size()) - pendingChildren.size()));
    if (births < event.slots[event::Births] && !marking) _timeline.noteOverflow(target);
    const bool fromWorld = _compiled.emitters[trigger.emitter].world;
    const bool toWorld = _compiled.emitters[target].world;
    const osg::Matrixd crossing = fromWorld == toWorld ? osg::Matrixd()
                                  : toWorld            ? _timeline.placement()
                                                       : osg::Matrixd::inverse(_timeline.placement());
    const std::uint64_t family = firstChildId(trigger, event.particle);
    const double kept = _timeline.childShare(trigger, target);
    std::shared_ptr<const SpawnFrame> spawn;
    if (event.spawn)
        spawn = std::make_shared<const SpawnFrame>(fromWorld == toWorld ? *event.spawn
                                                                        : event.spawn->transformed(crossing, toWorld));

    for (std::uint32_t index = 0; static_cast<float>(index) < births; ++index) {
        const std::uint32_t number =
            (static_cast<std::uint32_t>(event.slots[event::FirstBirth]) + index) & generationMask;
        if (kept < 1.0 && !isKeptChild(family, number, kept)) continue;
        const float share = static_cast<float>(index) / std::max(event.slots[event::Births] - 1.0F, 1.0F);
        const float moment =
            event.slots[event::Moment] + (event.slots[event::LastMoment] - event.slots[event::Moment]) * share;
        const osg::Vec3f color = event.vector(event::Color);
        ChildBirth& born = pendingChildren.emplace_back(ChildBirth{
            family | number,
            (isLate ? 1.0F : 0.0F) - moment,
            event.anchor,
            event.vector(event::Position) + (event.vector(event::LastPosition) - event.vector(event::Position)) * share,
            event.vector(event::Velocity),
            {color, event.slots[event::Color + 3]},
            spawn,
            event.vector(event::Normal)});
        std::copy_n(&event.slots[event::Inherited], mostInherited, born.inherited.begin());
        if (fromWorld == toWorld) continue;
        const osg::Vec3d place = (osg::Vec3d(born.anchor) + osg::Vec3d(born.position)) * crossing;
        born.anchor = toWorld ? nearestAnchor(place) : osg::Vec3d();
        born.position = place - osg::Vec3d(born.anchor);
        born.velocity = osg::Matrixd::transform3x3(born.velocity, crossing);
        born.normal = osg::Matrixd::transform3x3(born.normal, crossing);
    }
}

void Triggers::carryOut(const Trigger& trigger, const Event& event) {
    for (const std::size_t target : trigger.targets) {
        if (trigger.reaction != Reaction::Emit) {
            _timeline.turn(target, trigger.reaction == Reaction::Enable);
            continue;
        }
        const std::vector<ChildBirth>& pending = _emitters[target].extras()->pendingChildren;
        std::size_t next = pending.size();
        emit(trigger, event, target);
        for (; _decisions && next < pending.size(); ++next) _decisions->children.emplace_back(target, pending[next]);
    }
    for (std::size_t index = 0; trigger.reaction == Reaction::Kill && index < trigger.watched.size(); ++index) {
        _emitters[trigger.watched[index]].killAll();
        if (_decisions) _decisions->emptied.push_back(trigger.watched[index]);
    }
    if (trigger.reaction != Reaction::Stop && trigger.reaction != Reaction::End) return;
    _timeline.halt();
    _ends = _ends || trigger.reaction == Reaction::End;
}

void Triggers::afterEmitter(std::size_t emitter) {
    const std::vector<std::size_t>& order = _compiled.wiring.order;
    _emittersStepped = std::find(order.begin(), order.end(), emitter) - order.begin() + 1;

    // The order in which they were found depends on the threads.
    std::vector<Event>& events = _emitters[emitter].extras()->results.events;
    std::sort(events.begin(), events.end(), [](const Event& left, const Event& right) {
        return std::tie(left.particle, left.trigger, left.slots[event::Moment]) <
               std::tie(right.particle, right.trigger, right.slots[event::Moment]);
    });
    for (const Event& event : events) carryOut(_compiled.wiring.triggers[event.trigger], event);
}

/// The event of a trigger that watches the time or whole emitters, if it fires in this step. The event has no particle,
/// so the step's number stands in for a particle's id.
std::optional<Event> Triggers::findEmitterEvent(std::size_t index) {
    const Trigger& trigger = _compiled.wiring.triggers[index];
    const Module& module = *trigger.module;
    Event found{static_cast<std::uint64_t>(_step), index, {}, {}};
    found.slots[event::Moment] = 1.0F;
    if (trigger.cause == ModuleType::Cause::Time) {
        const Schedule& clock = _timeline.schedule(0);
        const auto numberOf = [&](const char* field) { return trigger.numbers.at(field).at(_timeline.parameters()); };
        const double first = _compiled.emitters[trigger.emitter].start + numberOf("seconds");
        const double interval = numberOf("interval");
        const double due =
            first +
            (interval > 0.0 ? std::max(std::floor((clock.endOf(_step) - first) / interval), 0.0) * interval : 0.0);
        const double chance =
            fractionOf(hashMix(hashMix(hashMix(_timeline.seed()) + static_cast<std::uint32_t>(index)) +
                               static_cast<std::uint32_t>(_step)));
        found.slots[event::Moment] = static_cast<float>((due - clock.endOf(_step - 1)) / _compiled.step);
        const bool fires = due > clock.endOf(_step - 1) && due <= clock.endOf(_step) && chance < numberOf("chance");
        return fires ? std::optional(found) : std::nullopt;
    }

    std::uint64_t born = 0;
    bool areEmpty = true;
    bool areFull = true;
    for (const std::size_t emitter : trigger.watched) {
        born += _emitters[emitter].born;
        areEmpty = areEmpty && _emitters[emitter].count() == 0 && _emitters[emitter].extras()->pendingChildren.empty();
        areFull = areFull && _emitters[emitter].isFull();
    }
    const bool isMet = trigger.cause == ModuleType::Cause::Count
                           ? static_cast<double>(born) >= module.get("births").toNumber()
                       : module.get("state").text == "full" ? areFull
                                                            : areEmpty && born > 0;
    const bool wasMet = _conditionsMet[index];
    _conditionsMet[index] = isMet;
    return isMet && !wasMet ? std::optional(found) : std::nullopt;
}

void Triggers::afterStep(Decisions* decisions) {
    _decisions = decisions;
    _emittersStepped = _emitters.size();
    const Wiring& wiring = _compiled.wiring;
    for (std::size_t index = 0; index < wiring.triggers.size(); ++index) {
        const Trigger& trigger = wiring.triggers[index];
        if (trigger.cause == ModuleType::Cause::Particle ||
            (trigger.gate && _timeline.inputs().words()[wiring.switches[*trigger.gate].input] == 0))
            continue;
        std::optional<Event> found = findEmitterEvent(index);
        if (!found) continue;
        found->slots[event::Births] =
            static_cast<float>(std::round(trigger.numbers.at("count").at(_timeline.parameters())));
        found->slots[event::LastMoment] = found->slots[event::Moment];
        std::fill_n(found->slots.begin() + event::Color, 4, 1.0F);
        const CompiledEmitter& own = _compiled.emitters[trigger.emitter];
        osg::Vec3d origin;
        for (int axis = 0; axis < 3; ++axis)
            origin[axis] =
                formulaOf(*own.config, "origin", own.scope, axis)
                    .evaluate(_timeline.parameters(), std::max(_timeline.schedule(0).endOf(_step) - own.start, 0.0));
        if (own.world) {
            found->anchor = _timeline.inputs().anchor();
            origin =
                _timeline.inputs().vector(input::EndOrigin) + osg::Matrixd::transform3x3(origin, _timeline.placement());
        }
        for (int axis = 0; axis < 3; ++axis)
            found->slots[event::Position + axis] = found->slots[event::LastPosition + axis] =
                static_cast<float>(origin[axis]);
        carryOut(trigger, *found);
    }
    if (!_ends) return;
    if (decisions) {
        decisions->children.clear();
        decisions->emptied.resize(_emitters.size());
        std::iota(decisions->emptied.begin(), decisions->emptied.end(), 0);
    }
    for (Population& emitter : _emitters) {
        emitter.killAll();
        emitter.extras()->pendingChildren.clear();
    }
}

} // namespace osgParticleLesson
