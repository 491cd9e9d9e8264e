#pragma once

#include "scene/ColliderFinder.h"
#include "sim/EyeNotes.h"

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// Follows the cameras that see one node's weather: how fast each moves, and what scenery is above and below it.
class EyeTracker {
public:
    /// Returns null unless the effect has weather or reads the eye's velocity.
    static std::unique_ptr<EyeTracker> of(const CompiledEffect& compiled);

    /// Call as a cull reaches the node, in one thread at a time.
    void see(osgUtil::CullVisitor& visitor, const Timeline& timeline, const ColliderFinder::Found& scenery);

    const std::shared_ptr<EyeNotes>& notes() const { return _notes; }

private:
    struct Eye {
        osg::observer_ptr<const osg::Camera> camera;
        double time = 0.0;
        EyeNote note;
        std::optional<osg::Vec3d> measured{};      ///< The velocity of its last move, which may have been a cut.
        std::vector<TriangleTree::Piece> mapped{}; ///< What the note's map was made from.
        std::vector<TriangleTree::Piece> found{};
        osg::Vec3d mappedFrom{};    ///< The eye's place then, in the world.
        osg::Matrixd mappedPlace{}; ///< The scenery's placement then.
    };

    static void measure(Eye& eye, const osg::Vec3d& velocity, double seconds);
    void updateMap(Eye& eye, const osg::Vec3d& place, const Timeline& timeline,
                   const ColliderFinder::Found& scenery) const;

    double _width = 0.0; ///< Metres that a map must cover; 0 if none is needed.
    std::vector<Eye> _eyes;
    std::shared_ptr<EyeNotes> _notes = std::make_shared<EyeNotes>();
};

} // namespace osgParticleLesson
