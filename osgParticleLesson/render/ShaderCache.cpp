#include "render/ShaderCache.h"

#include "gl/ContextObjects.h"
#include "gl/Gl.h"

#include <osg/observer_ptr>

#include <mutex>

namespace osgParticleLesson {
namespace {

struct ShaderCache {
    std::mutex mutex;
    std::map<std::string, osg::observer_ptr<osg::Program>> programs;
};

/// Never destroyed, because a viewer may close its context as the process ends.
ShaderCache& shaderCache() {
    static auto* const cache = new ShaderCache;
    return *cache;
}

} // namespace

osg::ref_ptr<osg::Program> sharedShader(const std::string& vertex, const std::string& fragment) {
    const std::lock_guard lock(shaderCache().mutex);
    auto& programs = shaderCache().programs;
    for (auto entry = programs.begin(); entry != programs.end();)
        entry = entry->second.valid() ? std::next(entry) : programs.erase(entry);
    osg::ref_ptr<osg::Program> program;
    osg::observer_ptr<osg::Program>& known = programs[vertex + fragment];
    if (known.lock(program)) return program;
    program = new osg::Program;
    program->setName("osgParticleLesson");
    program->addShader(new osg::Shader(osg::Shader::VERTEX, vertex));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, fragment));
    program->resizeGLObjectBuffers(gl::expectedContexts);
    gl::releaseWithContexts(*program);
    known = program;
    return program;
}

} // namespace osgParticleLesson
