#include "model/EmitterFile.h"

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>

namespace osgParticleLesson {

std::string findEmitterFile(const EmitterConfig& emitter, const std::string& name) {
    if (!emitter.getDirectory().empty() && !osgDB::isAbsolutePath(name)) {
        std::string beside = osgDB::concatPaths(emitter.getDirectory(), name);
        if (osgDB::fileExists(beside)) return beside;
    }
    return osgDB::findDataFile(name);
}

} // namespace osgParticleLesson
