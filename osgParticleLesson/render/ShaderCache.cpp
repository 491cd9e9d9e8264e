#include "render/ShaderCache.h"

#include "gl/Gl.h"

#include <osg/State>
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
    known = program;
    return program;
}

void releaseSharedShaders(unsigned int contextID) {
    // A state that has no context of its own, and so leaves the context's extensions alone when it goes.
    const osg::ref_ptr state = new osg::State;
    state->setContextID(contextID);
    const std::lock_guard lock(shaderCache().mutex);
    for (const auto& [source, known] : shaderCache().programs)
        if (osg::ref_ptr<osg::Program> program; known.lock(program)) program->releaseGLObjects(state);
}

} // namespace osgParticleLesson
