#include "kernel/Collision.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// After this many contacts in one step, a particle stays at the last contact point until the next step.
constexpr int mostContacts = 4;

constexpr const char* clearanceName = "clearance";

/// The nearest contact over all obstacles, with that obstacle's settings.
struct Touch {
    Contact contact;
    Vec3 carry;
    Float bounce;
    Float slide;
    Float obstacle; ///< Counted from 1.
};

/// Sweeps the segment (`point`, `travel`) against every obstacle. `ahead` is the fraction of the obstacles' own motion
/// still to come in this step. The segment's start is shifted by that motion, which makes it the path relative to each
/// obstacle. The motion is sampled at `start` throughout a step, so that each sweep starts exactly where the previous
/// contact ended.
Touch findTouch(const Recorder& recorder, const Vec3& start, const Vec3& point, const Vec3& travel, Float ahead) {
    Touch nearest;
    double number = 0.0;
    for (const Obstacle& obstacle : recorder.obstacles) {
        const Vec3 carry = obstacle.carry(start);
        const Contact contact = obstacle.sweep(point + carry * ahead, travel - carry * ahead);
        if (++number == 1.0) {
            nearest = {contact, carry, obstacle.bounce, obstacle.slide, number};
            continue;
        }
        const Boolean wins = contact.share < nearest.contact.share;
        nearest = {nearer(nearest.contact, contact), select(wins, carry, nearest.carry),
                   select(wins, obstacle.bounce, nearest.bounce), select(wins, obstacle.slide, nearest.slide),
                   select(wins, number, nearest.obstacle)};
    }
    return nearest;
}

/// Whether the obstacle with that number has a trait. The result is a constant if no obstacle has the trait.
template <typename Trait> Boolean obstacleIs(const Recorder& recorder, Float number, Trait trait) {
    Boolean result;
    for (std::size_t index = 0; index < recorder.obstacles.size(); ++index)
        if (trait(recorder.obstacles[index])) result = result | (abs(number - static_cast<double>(index + 1)) < 0.5);
    return result;
}

Float moduleOf(const Recorder& recorder, Float number) {
    Float module;
    for (std::size_t index = 0; index < recorder.obstacles.size(); ++index)
        module = select(number > static_cast<double>(index) + 0.5,
                        static_cast<double>(recorder.obstacles[index].module), module);
    return module;
}

bool sticks(const Obstacle& obstacle) { return obstacle.response == Obstacle::Response::Stick; }

/// The attribute that holds the number of the obstacle to which the particle is stuck, or 0. It is null if no obstacle
/// is sticky.
Float* stuckTo(Recorder& recorder) {
    return std::any_of(recorder.obstacles.begin(), recorder.obstacles.end(), sticks)
               ? &recorder.ownAttribute("stuckTo", 0.0F)
               : nullptr;
}

/// The particle's state for the remainder of a step, after the contacts so far.
struct Rest {
    Vec3 position;
    Vec3 travel;
    Vec3 startVelocity;
    Vec3 endVelocity;
    Float seconds;
    Float ahead;
};

/// Collision response: returns the remainder of the step after `touch`. `closing` receives the closing speed.
Rest rebound(const Recorder& recorder, const Rest& before, const Touch& touch, Float& closing) {
    const Recorder::Motion& motion = recorder.motion;
    const Vec3& normal = touch.contact.normal;
    const Float share = min(touch.contact.share, 1.0);
    const Vec3 relativeTravel = before.travel - touch.carry * before.ahead;
    const Vec3 surfaceVelocity = touch.carry * (1.0 / max(motion.pace * recorder.emitter.step, 1e-9));
    const Float seconds = before.seconds * (1.0 - share);
    const Vec3 unused = relativeTravel * (1.0 - share);
    // Mirroring lifts a particle against the forces, so it is done only if the bounce loses more energy than that adds.
    const Float endClosing = dot(before.endVelocity - surfaceVelocity, normal);
    const Boolean mirrors = obstacleIs(recorder, touch.obstacle, [](const Obstacle& each) { return each.mirrors; }) &
                            ((1.0 - touch.bounce * touch.bounce) * endClosing * endClosing >=
                             8.0 * abs(dot(motion.acceleration, normal) * dot(unused, normal)));

    const Vec3 incoming =
        select(mirrors, before.endVelocity, mix(before.startVelocity, before.endVelocity, share)) - surfaceVelocity;
    closing = -dot(incoming, normal);
    const Vec3 outgoing = (incoming + normal * closing) * touch.slide + normal * max(closing * touch.bounce, -closing);
    const Vec3 flown =
        (outgoing + surfaceVelocity + motion.acceleration * seconds) * (1.0 / (1.0 + motion.drag * seconds)) -
        surfaceVelocity;
    const Vec3 travel = select(mirrors, unused - normal * (2.0 * dot(unused, normal)),
                               (outgoing + flown) * (0.5 * seconds * motion.pace));
    const Vec3 end = select(mirrors, outgoing, flown);

    // A particle that would touch again within the step slides instead. It is lifted slightly, so that rounding does
    // not turn the slide into another contact.
    const Float sinking = min(dot(travel, normal), 0.0);
    const Float lift = max(touch.contact.depth - max(dot(travel, normal), 0.0), 0.0) + 0.1 * skinAt(travel);
    const Vec3 sliding = end - normal * select(sinking < 0.0, dot(end, normal), 0.0);
    // The work of lifting the particle against the forces is taken from its speed, so that it gains no energy.
    const Float work = max(-dot(motion.acceleration, normal), 0.0) * lift;
    const Vec3 settled = sliding * sqrt(max(1.0 - 2.0 * work / max(dot(sliding, sliding), 1e-12), 0.0));
    const Float ahead = before.ahead * (1.0 - share);
    return {before.position + before.travel * share,
            travel + normal * (lift - sinking) + touch.carry * ahead,
            outgoing + surfaceVelocity,
            settled + surfaceVelocity,
            seconds,
            ahead};
}

} // namespace

Vec3 anchorOffset(const Recorder& recorder) {
    return recorder.emitter.world ? cancel(recorder.vectorAt(attribute::Anchor), Recorder::inputVector(input::Anchor))
                                  : Vec3();
}

Boolean recordProbe(Recorder& recorder, const Flight& flight) {
    const Float* stuck = stuckTo(recorder);
    const Vec3 start = anchorOffset(recorder) + flight.position;
    const Touch touch = findTouch(recorder, start, start, flight.travel, recorder.dt * (1.0 / recorder.emitter.step));
    return (touch.contact.share <= 1.0) | (stuck ? *stuck > 0.5 : Boolean());
}

Impact recordCollisions(Recorder& recorder, const Flight& flight) {
    const Vec3 offset = anchorOffset(recorder);
    const double step = recorder.emitter.step;
    Rest rest{flight.position,     flight.travel, flight.velocity,
              recorder.velocity(), recorder.dt,   recorder.dt * (1.0 / step)};
    const auto halt = [&](Boolean halts, const Vec3& velocity) {
        rest.travel = select(halts, Vec3(), rest.travel);
        rest.endVelocity = select(halts, velocity, rest.endVelocity);
        rest.ahead = select(halts, 0.0, rest.ahead);
    };
    Float* const stuck = stuckTo(recorder);
    for (std::size_t index = 0; stuck && index < recorder.obstacles.size(); ++index) {
        const Boolean held = abs(*stuck - static_cast<double>(index + 1)) < 0.5;
        const Vec3 carry = recorder.obstacles[index].carry(offset + flight.position);
        rest.position = select(held, flight.position + carry, rest.position);
        halt(held, carry * (1.0 / step));
    }

    Impact impact;
    for (int round = 1; round <= mostContacts; ++round) {
        const Touch touch =
            findTouch(recorder, offset + flight.position, offset + rest.position, rest.travel, rest.ahead);
        const Boolean touches = touch.contact.share <= 1.0;
        const Boolean sticksNow = touches & obstacleIs(recorder, touch.obstacle, sticks);
        const Boolean diesNow = touches & obstacleIs(recorder, touch.obstacle, [](const Obstacle& each) {
                                    return each.response == Obstacle::Response::Kill;
                                });
        Float closing;
        const Rest after = rebound(recorder, rest, touch, closing);

        // Resting contact recurs at every step, and does not count as an impact.
        const Boolean strikes =
            sticksNow | diesNow |
            (touches & (closing > abs(dot(recorder.motion.acceleration, touch.contact.normal)) * (1.5 * step) + 1e-3));

        const Boolean stops =
            touches & obstacleIs(recorder, touch.obstacle, [](const Obstacle& each) { return each.stopsEmitter; });
        const Boolean notes = (strikes | (stops & !impact.stopsEmitter)) & !impact.happens;
        impact = {impact.happens | strikes,
                  impact.stopsEmitter | stops,
                  select(notes, 1.0 - after.seconds * (1.0 / step), impact.moment),
                  select(notes, offset + after.position, impact.position),
                  select(notes, touch.contact.normal, impact.normal),
                  impact.kills | diesNow,
                  select(notes, moduleOf(recorder, touch.obstacle), impact.module)};

        rest = {select(touches, after.position, rest.position + rest.travel),
                select(touches, after.travel, Vec3()),
                after.startVelocity,
                select(touches, after.endVelocity, rest.endVelocity),
                after.seconds,
                select(touches, after.ahead, 0.0)};
        // A particle that stops here must still move with the surface. Only this move is made without a sweep.
        const Vec3 push = touch.contact.normal * max(dot(touch.carry, touch.contact.normal), 0.0);
        rest.position = rest.position +
                        select(sticksNow, touch.carry, select(touches & Boolean(round == mostContacts), push, Vec3())) *
                            after.ahead;
        halt(sticksNow | diesNow, touch.carry * (1.0 / step));
        // A particle that makes no progress is wedged, and must not go on gaining speed.
        if (round == mostContacts)
            halt(touches, select(touch.contact.share < 0.01, touch.carry * (1.0 / step), after.startVelocity));
        if (stuck) *stuck = select(sticksNow, touch.obstacle, *stuck);
        recorder.dies = recorder.dies | diesNow;
    }
    recorder.setPosition(rest.position);
    recorder.setVelocity(rest.endVelocity);
    return impact;
}

void recordClearance(Recorder& recorder) {
    if (recorder.obstacles.empty()) return;
    const Vec3 travel = recorder.velocity() * (recorder.motion.pace * recorder.emitter.step);
    const Vec3 start = anchorOffset(recorder) + recorder.position();
    const Float share = findTouch(recorder, start, start, travel, 0.0).contact.share;
    recorder.ownAttribute(clearanceName, 1.0F) = min(share, 1.0);
}

Float clearanceOf(Recorder& recorder) {
    const Float* const clearance = recorder.findAttribute(clearanceName);
    return clearance ? *clearance : Float(1.0);
}

} // namespace osgParticleLesson
