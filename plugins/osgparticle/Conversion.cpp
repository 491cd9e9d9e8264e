#include "osgparticle/Conversion.h"

#include <algorithm>

namespace osgParticleLesson::importers {

Module* Conversion::add(const std::string& type, const Settings& settings) {
    Module* const module = config.addModule(type);
    if (const std::string strays = setWithinRange(*module, settings); !strays.empty())
        warn("its " + type + " is approximated: " + strays);
    return module;
}

void Conversion::set(const Settings& settings) {
    if (const std::string strays = setWithinRange(config, settings); !strays.empty()) warn(strays);
}

void Conversion::warn(const std::string& message) {
    if (std::find(warnings.begin(), warnings.end(), message) == warnings.end()) warnings.push_back(message);
}

osg::ref_ptr<osg::Geometry> trianglesOf(const std::vector<osg::Vec3>& corners) {
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(corners.begin(), corners.end()));
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return geometry;
}

} // namespace osgParticleLesson::importers
