#pragma once

#include "base/WaterFilling.h"
#include "cpu/Selection.h"
#include "light/ShadowMap.h"
#include "light/Silhouette.h"

namespace osgParticleLesson {

/// Finds the puffs that can shade one view, at the detail that it needs. That depends on the eye's place and the
/// angular resolution alone, so views that join agree.
class Casters {
public:
    struct Viewpoint {
        osg::Matrixd worldToView;
        osg::Vec3d eye;
        osg::Vec3d anchor; ///< Puffs are measured from it.
        Frustum frustum;   ///< It must hold all that can shade what is seen.
        bool isPerspective = true;
        float pixelsPerUnit = 0.0F; ///< As in Vantage.
    };

    static constexpr float quickSeconds = 0.2F;

    /// One emitter of one instance.
    struct Caster {
        const Frame* frame;
        const Silhouette* silhouette;
        float importance = 0.0F; ///< The pixels that one of its particles covers, at a distance of 1.
        float distance = 0.0F;   ///< That of a typical particle.
        bool isOutside = false;
        std::size_t firstBlock = 0;
        Detail detail{};
        Particles selected{};
        std::size_t firstPuff = 0;

        /// What its puffs cover of the picture, and what those cover that cross their radius within `quickSeconds`.
        osg::Vec2f covered{};
    };

    /// How far clouds are thinned, and about how many puffs that leaves in all directions.
    struct Thinning {
        float level;
        double puffs;
    };

    /// Takes the frame's volumes. It must last until findPuffs() has returned.
    void add(const Frame& frame, const std::vector<Silhouette>& silhouettes);

    /// Works out how the viewpoint sees each caster.
    void measure(const Viewpoint& viewpoint);

    /// Call after measure(), while all of the world's casters are here.
    Thinning findThinning();

    /// Call after measure(). It drops the casters that are outside the frustum. The result lasts until the next call.
    Span<Puff> findPuffs(const Viewpoint& viewpoint, const ShadowMap::Axes& axes, float level);

    std::vector<Caster> all;

private:
    void read(Span<Caster> casters, const Viewpoint& viewpoint, const ShadowMap::Axes& axes);

    std::vector<Claim> _claims;
    std::vector<Block> _blocks;
    std::vector<Puff> _puffs;
    std::vector<std::size_t> _taskEnds;
};

} // namespace osgParticleLesson
