#pragma once

#include "cpu/Frame.h"
#include "gpu/Gl.h"
#include "gpu/Replica.h"

#include <mutex>

namespace osgParticleLesson {

/// All that one graphics context holds for the GPU back end. Call it with that context current.
class Device : public gl::Resident {
public:
    /// For osg::State::get().
    explicit Device(unsigned int contextID) : _contextID(contextID) {}

    /// Whether the driver can run the program. It compiles nothing.
    static GpuReport::Verdict judge(osg::State& state, const Program& program);

    /// Brings this context's particles up to the frame, however often it is asked. Null after reporting a refusal.
    Replica* play(osg::State& state, const std::shared_ptr<const Program>& program, const Frame& frame,
                  GpuReport& report);

    /// Waits for the GPU, and returns each emitter's slots.
    std::vector<std::vector<float>> readBack(osg::State& state, const Replica& replica) const;

    void collect() override;
    void release(bool contextIsCurrent) override;

private:
    struct Tenant {
        std::weak_ptr<const Script> script;
        std::unique_ptr<Replica> replica; ///< Null if it was refused.
    };

    unsigned int _contextID;
    std::mutex _mutex;
    const osg::GLExtensions* _api = nullptr;
    GLuint _vertexArray = 0;
    std::vector<GLuint> _oldQueries;
    SharedObjects _shared;
    std::map<const Script*, Tenant> _tenants;
};

} // namespace osgParticleLesson
