#pragma once

#include <osg/Vec3d>
#include <osg/Vec4f>

#include <memory>
#include <string>
#include <vector>

namespace tests {

/// One system of a script, played by Ogre's own ParticleFX with no render system.
class OgrePeer {
public:
    struct Particle {
        osg::Vec3d position; ///< With Z up.
        osg::Vec4f color;
        float width;
    };

    /// `folder` has the images that the script names.
    OgrePeer(const std::string& script, const std::string& system, const std::string& folder = {});
    OgrePeer(const OgrePeer&) = delete;
    OgrePeer& operator=(const OgrePeer&) = delete;
    ~OgrePeer();

    /// A sixtieth of a second.
    void step();
    std::vector<Particle> visibleParticles() const;

private:
    struct Parts;
    std::unique_ptr<Parts> _parts;
};

} // namespace tests
