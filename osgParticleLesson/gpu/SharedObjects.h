#pragma once

#include "collision/TriangleTree.h"
#include "gl/Gl.h"
#include "wind/PlacedWind.h"

#include <map>
#include <stdexcept>

namespace osgParticleLesson {

/// Thrown when a driver cannot run an effect. GpuContext catches it, so it never reaches a host.
struct GpuRefusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The programs, collider trees and wind tables of one context. Each is made once and shared between replicas.
class SharedObjects {
public:
    /// A linked program that writes `texels` outputs by transform feedback. `geometry` may be empty.
    std::shared_ptr<const GLuint> program(const osg::GLExtensions& api, const std::string& vertex,
                                          const std::string& geometry, std::size_t texels);

    std::shared_ptr<const GLuint> computeProgram(const osg::GLExtensions& api, const std::string& source);

    std::shared_ptr<const gl::Texels> tree(const osg::GLExtensions& api,
                                           const std::shared_ptr<const TriangleTree>& source);

    std::shared_ptr<const gl::Texels> wind(const osg::GLExtensions& api,
                                           const std::shared_ptr<const WindTable>& source);

    /// Deletes the trees and winds that no replica holds. Of such programs it keeps the last `sparePrograms` to be
    /// asked for, since a one-shot soon comes again, and linking would stall its frame.
    void collect(const osg::GLExtensions& api, std::size_t sparePrograms = 256);

private:
    struct Program {
        std::shared_ptr<GLuint> name;
        std::uint64_t lastUse = 0;
    };

    /// The place for the program of that source. It is null if there is none yet.
    std::shared_ptr<GLuint>& placeOf(const std::string& source);

    std::map<std::string, Program> _programs;
    std::uint64_t _uses = 0;
    std::map<std::shared_ptr<const TriangleTree>, std::shared_ptr<gl::Texels>> _trees;
    std::map<std::shared_ptr<const WindTable>, std::shared_ptr<gl::Texels>> _winds;
};

} // namespace osgParticleLesson
