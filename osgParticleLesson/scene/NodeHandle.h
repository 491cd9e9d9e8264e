#pragma once

#include "kernel/Compilation.h"
#include "scene/Drawables.h"
#include "scene/FinishActions.h"
#include "sim/replay/PlayerOwner.h"

#include <osgParticleLesson/ParticleUpdateCallback.h>

namespace osgParticleLesson {

/// The private side of a ParticleNode: the effect and the settings that its instances share. It hands the host's
/// commands to all of them, and each traversal to the one that is reached.
class NodeHandle : public slabs::Allocated {
public:
    NodeHandle(ParticleNode& node, Effect* effect);

    static NodeHandle& of(const ParticleNode& node) { return *node._handle; }

    /// It shows the first instance.
    const Simulation& simulation() const { return _simulation; }
    SiteTable& sites() { return _sites; }
    Instance& first() const { return _sites.first().instance; }
    const BackendChoice& backendChoice() const { return _backendChoice; }
    FinishActions& finishActions() { return _finishActions; }

    Effect* effect() const { return _effect.get(); }
    void setEffect(Effect* effect);
    void setBackend(ParticleNode::Backend backend);
    void setMemoryLimit(std::size_t bytes);
    void setSeed(std::uint32_t seed);
    void setPlacementFunction(const PlacementFunction& function);
    bool spawn(const SpawnPoint& point, std::optional<double> time);

    /// As ParticleNode::setParticlesAt(), or with no time as setParticles().
    bool supply(const std::string& emitter, const std::vector<SuppliedParticle>& particles, std::optional<double> time);

    /// Has the effect compiled for spawns from now on.
    void allowSpawns();

    bool sleepsWhileUnseen() const { return _sleepsWhileUnseen; }
    void setSleepsWhileUnseen(bool sleeps);

    /// The colliders that the host has chosen, for saving and cloning.
    std::map<std::string, NodeLink> chosenColliders() const;

    /// What a command does to an instance.
    enum class Change {
        Setting, ///< It holds from now on.
        Event,   ///< It belongs to the instance's own past, so the instance goes on when the node is put elsewhere.
        Time     ///< It is an event that moves the player's time, and unties it from a start time.
    };

    /// Calls `give(instance)` for each instance, once that is up to date, so that nothing reaches into the past.
    template <typename Give> void command(Change change, const Give& give) {
        if (_compilation->isOutOfDate()) followEffect();
        const StandardFloatMode mode;
        for (const std::unique_ptr<Site>& site : _sites.all()) {
            site->instance.wake();
            give(site->instance);
            site->isTouched = site->isTouched || change != Change::Setting;
            if (change == Change::Time && site->instance.followPlayer(true)) _node.dirtyBound();
        }
    }

    /// Whether all its instances have finished.
    bool isFinished() const;

    /// Whether the node's first update callback is one that calls update(). If the host has replaced it, the node does.
    bool isDrivenBy(osg::Callback* callback) {
        if (callback != _driver) _driver = dynamic_cast<ParticleUpdateCallback*>(callback);
        return _driver.valid();
    }

    /// The update traversal has reached the node. This writes the `scene` of the path's instance.
    void update(const osg::NodeVisitor& visitor);

    /// Any number of cull threads may call it.
    void cull(osgUtil::CullVisitor& visitor);

    /// Brings the drawables up to date, for a visitor that neither updates nor culls.
    void prepareFor(const osg::NodeVisitor& visitor);

    /// The bound of all instances, or nothing if the node has other children, and osg::Group must work it out.
    std::optional<osg::BoundingSphere> findBound();

    // Lines of sight take these three steps for one of its sites. Any number of threads may do so between frames.

    /// What is known without reading any particle.
    struct Outlook {
        Weather weather;
        std::shared_ptr<const Globe> globe; ///< It is set only with weather.
        bool isBounded = true;              ///< Whether the pieces hold all the particles that can hide.
    };

    /// With `pieces`, it appends spheres in the node's coordinates.
    Outlook findOutlook(Site& site, std::vector<osg::BoundingSphered>* pieces);

    /// It may call the host's code. Returns false if the site has no particles.
    bool prepareSight(Site& site);

    /// A worker may call it.
    const SightIndex& indexSight(Site& site);

    Diagnostics diagnose();
    bool readBack(osg::GraphicsContext& context);

    bool mayBeCached = false; ///< Whether osgDB's object cache may hand the node to others too.
    double priority = 1.0;

private:
    std::unique_ptr<Site> makeSite(bool isFirst) const;
    void followEffect();
    bool needsNewChoice(const Site& site);
    bool play(Site& site, const osg::NodeVisitor& visitor);
    void fitDrawables();

    bool _sleepsWhileUnseen = false;
    bool _hasPlacementFunction = false;
    bool _takesPartInLight = false;
    ParticleNode& _node;
    osg::ref_ptr<osg::Callback> _driver;
    osg::ref_ptr<Effect> _effect;
    std::shared_ptr<const Compilation> _compilation;
    FinishActions _finishActions;
    BackendChoice _backendChoice;
    Drawables _drawables;
    SiteTable _sites;
    Variant _variant;
    std::unique_ptr<Supplies> _supplies; ///< Null until the host has given any particles.
    std::mutex _mutex;                   ///< For what culls and lines of sight change.
    Simulation _simulation;
};

} // namespace osgParticleLesson
