#pragma once

#include "gpu/SharedObjects.h"
#include "gpu/compute/ComputeReports.h"

#include <functional>

namespace osgParticleLesson {

/// The GL state in which the compute passes of any replicas run. Its destructor restores the host's program and
/// textures.
class ComputeScope {
public:
    /// At most one dispatch. A replica's passes depend on one another, and those of different replicas do not.
    using Pass = std::function<void(ComputeScope&)>;
    using Passes = std::vector<Pass>;

    ComputeScope(osg::State& hostState, SharedObjects& objects, ComputeReports& transfers);
    ComputeScope(const ComputeScope&) = delete;
    ComputeScope& operator=(const ComputeScope&) = delete;
    ~ComputeScope();

    /// Binds a replica's buffers. Returns false if they were bound already.
    bool enter(GLuint store, GLuint control, GLuint description);

    /// Makes the texture unit active, and has the destructor restore it.
    void borrowUnit(unsigned int unit);

    void useProgram(GLuint program);
    void upload(const std::vector<std::uint32_t>& words) const;

    /// An indirect dispatch, whose size an earlier pass wrote at that word of the control buffer.
    void dispatchAsPlanned(std::ptrdiff_t word);
    void dispatch(std::size_t columns, std::size_t rows);

    /// Makes what has been dispatched visible to all later commands. A barrier drains the GPU, so call it once all
    /// replicas have had a pass.
    void endPhase();

    osg::State& state;
    const osg::GLExtensions& api;
    SharedObjects& shared;
    ComputeReports& reports;

private:
    void beforeDispatch();

    unsigned int _activeUnit;
    unsigned int _usedUnits = 0;
    GLuint _program = 0;
    GLuint _control = 0;
    bool _hasDispatched = false;
    bool _needsBarrier = false;
};

} // namespace osgParticleLesson
