#pragma once

#include "sim/Milestone.h"
#include "wind/PlacedWind.h"

#include <osgParticleLesson/Simulation.h>

namespace osgParticleLesson {

/// One thing that a host has told a simulation, apart from its placement.
struct Command {
    enum class Kind : std::uint8_t { Parameter, Wind, WindField, Quality, Placed, Stop, Action, Spawn };

    /// Whether the command is a single event, as opposed to a setting that stays in force.
    bool isEvent() const { return kind >= Kind::Action; }

    /// Whether it is read from the scene, as Conditions.
    bool isCondition() const {
        return kind == Kind::Wind || kind == Kind::WindField || kind == Kind::Quality || kind == Kind::Placed;
    }

    bool setsSameAs(const Command& other) const { return kind == other.kind && index == other.index; }

    /// Whether a frame at that time shows it. The frame after which the host gave it did not.
    bool isInForceAt(double moment) const { return time < moment || (time == moment && span == 0.0F); }

    /// An event changes nothing.
    void applyTo(Controls& controls) const {
        switch (kind) {
        case Kind::Parameter: controls.values[index] = value.x(); break;
        case Kind::Wind: controls.wind = value; break;
        case Kind::WindField:
            controls.windField = windField;
            controls.hostLead = value.y();
            break;
        case Kind::Quality: controls.quality = value.x(); break;
        case Kind::Placed: controls.isPlaced = value.x() != 0.0; break;
        case Kind::Stop: controls.stopTime = value.x() != 0.0 ? std::min(controls.stopTime, time) : never; break;
        case Kind::Action:
        case Kind::Spawn: break;
        }
    }

    /// What the controls have in place of this setting's value.
    osg::Vec3d valueIn(const Controls& controls) const {
        switch (kind) {
        case Kind::Parameter: return {controls.values[index], 0.0, 0.0};
        case Kind::WindField: return valueOf(controls.windField.get(), controls.hostLead);
        case Kind::Quality: return {controls.quality, 0.0, 0.0};
        case Kind::Placed: return {controls.isPlaced ? 1.0 : 0.0, 0.0, 0.0};
        case Kind::Stop: return {controls.stopTime != never ? 1.0 : 0.0, 0.0, 0.0};
        default: return controls.wind;
        }
    }

    static osg::Vec3d valueOf(const PlacedWind* field, double hostLead) {
        return {field ? field->digest() : 0.0, hostLead, 0.0};
    }

    /// Frees what it holds, for one that a ring has dropped.
    void release() {
        spawn.reset();
        windField.reset();
    }

    Kind kind = Kind::Parameter;
    std::uint32_t index = 0; ///< Of the parameter or the action.
    osg::Vec3d value{};      ///< The wind, valueOf() a field, or else one number in X. For a Stop, 1 stops births and 0
                             ///< resumes them.
    std::unique_ptr<const SpawnPoint> spawn{};
    std::shared_ptr<const PlacedWind> windField{};
    double time = 0.0;          ///< The effect's. The command acts from the first step that ends after it.
    float span = 0.0F;          ///< The seconds of the advance that followed it.
    std::uint32_t pass = 0;     ///< How often the clock had gone back when the host last gave it.
    bool isSupplied = false;    ///< Whether the host gave its time, so that nothing discards it.
    bool followsUpdate = false; ///< As InputRecorder::isPastUpdate.
};

} // namespace osgParticleLesson
