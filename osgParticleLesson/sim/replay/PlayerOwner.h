#pragma once

#include <osgParticleLesson/Simulation.h>

namespace osgParticleLesson {

class Player;

/// What a Simulation shows: a player of its own, or the first instance of a node.
class PlayerOwner {
public:
    static PlayerOwner& of(const Simulation& simulation) { return *simulation._owner; }
    static Simulation show(std::unique_ptr<PlayerOwner> owner) { return Simulation(owner); }

    virtual ~PlayerOwner() = default;

    /// The player as it is, which may have steps due.
    virtual Player& player() = 0;

    /// Takes the steps that an update has put off.
    virtual void takeDueSteps() {}

    /// Fills the path of a hit on the scene collider of that name.
    virtual void trace(Hit& /*hit*/, const std::string& /*collider*/) {}
};

} // namespace osgParticleLesson
