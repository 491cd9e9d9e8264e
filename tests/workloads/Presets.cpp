#include "workloads/Workload.h"

#include "support/DataPath.h"

#include <osgDB/ReadFile>

#include <stdexcept>

namespace workloads {

osg::ref_ptr<osgParticleLesson::ParticleNode> loadPreset(const std::string& name) {
    const std::string path = tests::dataPath("effects/" + name + ".osgt");
    const osg::ref_ptr<osg::Node> loaded = osgDB::readRefNodeFile(path);
    if (auto* const node = dynamic_cast<osgParticleLesson::ParticleNode*>(loaded.get())) return node;
    throw std::runtime_error("cannot load " + path);
}

const std::vector<std::pair<std::string, Crowd>>& endlessPresets() {
    // Copies, settling time, speed, the yard's scale, and the height above the field.
    static const std::vector<std::pair<std::string, Crowd>> presets{{"fire", {1000, 8.0}},
                                                                    {"smoke", {1000, 13.0}},
                                                                    {"signalsmoke", {300, 12.0}},
                                                                    {"sparks", {300, 4.0, 0.0, 1.0, 1.0}},
                                                                    {"fireworks", {100, 10.0, 0.0, 6.0}},
                                                                    {"rotorwash", {100, 8.0, 0.0, 10.0}},
                                                                    {"tailpipe", {1000, 6.0, 12.0, 2.0, 3.0}},
                                                                    {"dust", {300, 8.0, 12.0, 12.0}},
                                                                    {"wheeldust", {300, 31.0, 12.0, 12.0}},
                                                                    {"bowspray", {100, 17.0, 10.0, 10.0}},
                                                                    {"exhaust", {100, 8.0, 250.0, 3.0, 300.0}},
                                                                    {"contrail", {40, 121.0, 250.0, 250.0, 500.0}},
                                                                    {"missile", {20, 21.0, 600.0, 100.0, 300.0}},
                                                                    {"smoketrail", {40, 41.0, 150.0, 150.0, 300.0}},
                                                                    {"wingvortex", {100, 3.0, 200.0, 200.0, 300.0}},
                                                                    {"tyresmoke", {100, 8.0, 12.0, 12.0}},
                                                                    {"roadspray", {300, 6.0, 28.0, 28.0}},
                                                                    {"shipwake", {10, 60.0, 12.0, 200.0}},
                                                                    {"hose", {30, 7.0, 0.0, 6.0, 1.2}},
                                                                    {"steam", {300, 6.0}},
                                                                    {"poolfire", {10, 150.0, 0.0, 60.0}},
                                                                    {"wildfire", {10, 22.0, 0.0, 80.0}},
                                                                    {"windstreaks", {1, 3.0}},
                                                                    {"rain", {1, 2.0}},
                                                                    {"snowfall", {1, 2.0}}};
    return presets;
}

} // namespace workloads
