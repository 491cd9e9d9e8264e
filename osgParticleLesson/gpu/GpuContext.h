#pragma once

#include "gl/ContextObjects.h"
#include "gpu/Replica.h"

#include <mutex>

namespace osgParticleLesson {

/// All that one graphics context holds for the GPU back end. Call it with that context current.
class GpuContext : public gl::ContextObjects {
public:
    explicit GpuContext(osg::State& /*state*/) {}

    /// Checks the effect against the driver's version and limits. It compiles nothing.
    static GpuReport::DriverSupport judge(osg::State& state, const CompiledEffect& compiled);

    /// Brings this context's particles up to those frames; further calls for a frame do nothing. All take each phase
    /// together, so the barriers and the readbacks do not grow with their number. A driver's refusal is reported to its
    /// frame.
    void play(osg::State& state, const std::vector<const Frame*>& frames);

    /// Returns null if the frame has not been played, or has been refused.
    Replica* replicaOf(const Frame& frame);

    /// What Replica::sort() takes, for a frame that has been played.
    struct Sort {
        const Frame* frame;
        std::vector<std::size_t> emitters;
        Inputs view;
        bool isOrthographic;
    };

    /// Sorts them phase by phase too. A replica holds one order, so only the first sort of each is made.
    void sort(osg::State& state, const std::vector<Sort>& sorts);

    /// Links the programs that a replica of the effect will need. `sorted` has the emitters of each sort.
    void prepare(osg::State& state, const CompiledEffect& compiled, WindKind wind,
                 const std::vector<std::vector<std::size_t>>& sorted);

    void collect(const osg::GLExtensions& api) override;
    void destroy(const osg::GLExtensions& api, bool isOwnContext) override;
    void releaseParticles(const void* log) override;
    bool holdsParticles() const override;

private:
    struct Entry {
        std::weak_ptr<const StepLog> log; ///< It expires with the node's last frame.
        std::unique_ptr<Replica> replica; ///< Null if the driver has refused it.
        bool isReleased = false;
    };

    /// One replica's work.
    struct Chain {
        Entry* entry;
        GpuReport* report;
        ComputeScope::Passes passes{};
        std::optional<std::string> refusal{};
    };

    Entry& entryOf(osg::State& state, const Frame& frame);
    void run(osg::State& state, std::vector<Chain>& chains);
    void dropRefused(const osg::GLExtensions& api, const std::vector<Chain>& chains);
    void deleteQueries(const osg::GLExtensions& api);

    mutable std::mutex _mutex;
    gl::VertexArray _vertexArray;
    std::vector<GLuint> _oldQueries; ///< Queries are not shared, so these wait until their own context is current.
    SharedObjects _shared;
    ComputeReports _reports;
    std::map<const StepLog*, Entry> _replicas;
};

} // namespace osgParticleLesson
