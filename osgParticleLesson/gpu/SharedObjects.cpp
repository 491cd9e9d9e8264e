#include "gpu/SharedObjects.h"

#include "gl/Compute.h"
#include "gpu/Plan.h"

namespace osgParticleLesson {
namespace {

/// Links a program that writes `texels` outputs by transform feedback. If `texels` is 0, `vertex` is a compute shader
/// instead. Throws GpuRefusal.
GLuint linkProgram(const osg::GLExtensions& api, const std::string& vertex, const std::string& geometry,
                   std::size_t texels) {
    const GLuint program = api.glCreateProgram();
    std::string log;
    for (const auto& [type, source] :
         {std::pair<GLenum, const char*>(texels > 0 ? GL_VERTEX_SHADER : gl::computeShader, vertex.c_str()),
          std::pair(gl::geometryShader, geometry.c_str())}) {
        if (*source == '\0') continue;
        const GLuint shader = api.glCreateShader(type);
        const char* text = source;
        api.glShaderSource(shader, 1, &text, nullptr);
        api.glCompileShader(shader);
        if (std::string own; api.getShaderInfoLog(shader, own)) log += own;
        api.glAttachShader(program, shader);
        api.glDeleteShader(shader);
    }
    std::vector<std::string> names(texels);
    std::vector<const char*> pointers(texels);
    for (std::size_t texel = 0; texel < texels; ++texel)
        pointers[texel] = (names[texel] = "texel" + std::to_string(texel)).c_str();
    if (texels > 0)
        api.glTransformFeedbackVaryings(program, static_cast<GLsizei>(texels), pointers.data(),
                                        gl::interleavedFeedback);
    api.glLinkProgram(program);
    GLint linked = 0;
    api.glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked != 0) return program;
    if (std::string own; api.getProgramInfoLog(program, own)) log += own;
    api.glDeleteProgram(program);
    throw GpuRefusal("the driver cannot compile the effect: " + log.substr(0, 500));
}

template <typename Map, typename Destroy> void dropUnheld(Map& map, Destroy destroy) {
    for (auto entry = map.begin(); entry != map.end();) {
        const bool isUnheld = entry->second.use_count() == 1;
        if (isUnheld) destroy(*entry->second);
        entry = isUnheld ? map.erase(entry) : std::next(entry);
    }
}

std::shared_ptr<gl::Texels> uploadTexels(const osg::GLExtensions& api, const std::string& what, std::size_t count,
                                         const void* words) {
    if (const auto most = static_cast<std::size_t>(gl::integer(gl::mostTextureBufferTexels)); count > most)
        throw GpuRefusal(what + " needs " + std::to_string(count) +
                         " texels in a buffer texture, and the driver allows " + std::to_string(most));
    auto texels = std::make_shared<gl::Texels>();
    texels->create(api, count, words);
    return texels;
}

} // namespace

std::shared_ptr<GLuint>& SharedObjects::placeOf(const std::string& source) {
    Program& program = _programs[source];
    program.lastUse = ++_uses;
    return program.name;
}

std::shared_ptr<const GLuint> SharedObjects::program(const osg::GLExtensions& api, const std::string& vertex,
                                                     const std::string& geometry, std::size_t texels) {
    std::shared_ptr<GLuint>& known = placeOf(vertex);
    if (known) return known;
    const GLuint linked = linkProgram(api, vertex, geometry, texels);
    api.glUseProgram(linked);
    const std::array<const char*, stepUnit::FirstTree> samplers{"slots", "tables", "stop", "windTable"};
    for (unsigned int index = 0; index < stepUnit::Count; ++index) {
        const std::string name =
            index < stepUnit::FirstTree ? samplers.at(index) : "tree" + std::to_string(index - stepUnit::FirstTree);
        api.glUniform1i(api.glGetUniformLocation(linked, name.c_str()), static_cast<GLint>(index));
    }
    return known = std::make_shared<GLuint>(linked);
}

std::shared_ptr<const GLuint> SharedObjects::computeProgram(const osg::GLExtensions& api, const std::string& source) {
    std::shared_ptr<GLuint>& known = placeOf(source);
    if (!known) known = std::make_shared<GLuint>(linkProgram(api, source, {}, 0));
    return known;
}

std::shared_ptr<const gl::Texels> SharedObjects::tree(const osg::GLExtensions& api,
                                                      const std::shared_ptr<const TriangleTree>& source) {
    if (const auto known = _trees.find(source); known != _trees.end()) return known->second;
    const std::vector<std::uint32_t> words = source->asTexels();
    return _trees[source] = uploadTexels(api, "a collider", words.size() / 4, words.data());
}

std::shared_ptr<const gl::Texels> SharedObjects::wind(const osg::GLExtensions& api,
                                                      const std::shared_ptr<const WindTable>& source) {
    if (const auto known = _winds.find(source); known != _winds.end()) return known->second;
    return _winds[source] = uploadTexels(api, "the wind field", source->texels().size(), source->texels().data());
}

void SharedObjects::collect(const osg::GLExtensions& api, std::size_t sparePrograms) {
    std::map<std::uint64_t, decltype(_programs)::iterator> unheld;
    for (auto entry = _programs.begin(); _programs.size() > sparePrograms && entry != _programs.end(); ++entry)
        if (entry->second.name.use_count() <= 1) unheld.emplace(entry->second.lastUse, entry);
    for (; unheld.size() > sparePrograms; unheld.erase(unheld.begin())) {
        const auto oldest = unheld.begin()->second;
        if (oldest->second.name) api.glDeleteProgram(*oldest->second.name);
        _programs.erase(oldest);
    }
    dropUnheld(_winds, [&](gl::Texels& texels) { texels.destroy(api); });
    dropUnheld(_trees, [&](gl::Texels& texels) { texels.destroy(api); });
}

} // namespace osgParticleLesson
