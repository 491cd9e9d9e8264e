#pragma once

#include "light/Casters.h"
#include "light/SceneLight.h"

namespace osgParticleLesson {

/// The shadow map of a large scene's slow casters. It is built once in each *turn* of simulation time, and until the
/// next it serves every view that is much like the first. A caster is slow if most of its puffs move by a small part of
/// their radius in a turn. Each view adds the casters that it lacks, in each frame.
class SlowShadows {
public:
    /// A scene with fewer puffs than this has no slow casters, so that its picture never depends on earlier frames.
    static constexpr double fewestPuffs = 2000.0;

    /// Whether it was built in that turn, for a viewpoint like that one.
    bool suits(const SceneLight::Moment& moment, const Casters::Viewpoint& viewpoint,
               const ShadowMap::Axes& axes) const;

    /// Removes the casters that it holds from the list. If one of them has jumped, it changes nothing and returns
    /// false.
    bool takeOver(std::vector<Casters::Caster>& casters);

    /// Moves the slow ones of some measured casters into the map.
    void build(std::vector<Casters::Caster>& casters, const SceneLight::Moment& moment,
               const Casters::Viewpoint& viewpoint, const ShadowMap::Axes& axes, float level);

    const ShadowMap& map() const { return _map; }
    const Casters::Viewpoint& viewpoint() const { return _viewpoint; }
    const SceneLight::Moment& moment() const { return _moment; }
    float level() const { return _level; } ///< As in Casters::Thinning.

    SceneLight::Moment lastUse; ///< The last frame that a view drew with it.

private:
    /// What a caster was when the map was built.
    struct Member {
        explicit Member(const Casters::Caster& caster);

        std::pair<std::uint64_t, const Silhouette*> key;
        std::uint32_t rankSeed;
        double time;
        osg::Vec3d place; ///< The node's, if its particles are not in the world.
    };

    SceneLight::Moment _moment;
    Casters::Viewpoint _viewpoint;
    ShadowMap::Axes _axes;
    float _level = 0.0F;
    float _nearest = 0.0F;        ///< The least of its casters' distances.
    std::vector<Member> _members; ///< Sorted by key.
    std::vector<Casters::Caster> _others;
    Casters _casters;
    ShadowMap _map;
};

} // namespace osgParticleLesson
