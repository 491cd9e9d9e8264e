#pragma once

#include <osgUtil/StateGraph>

#include <cstdint>

namespace osgParticleLesson {

/// What must be known of the host's state before particles are gathered.
struct DrawNeeds {
    /// Reads the needs from the state that is applied.
    static DrawNeeds of(const osg::State& state);

    bool readsLastPlane = false; ///< Whether a hook or a thermal sensor reads the last plane of sprite records.
    int resolutionDivisor = 1;
    float detail = 1.0F; ///< DrawNeeds::of() leaves it alone, since the cull has used it by then.
};

/// Whether the state set may change how particles look, unless through a hook's own uniforms.
bool affectsParticles(const osg::StateSet& stateSet);

/// Tells which particle drawables see the same state from the host, and so can share a draw call. A vehicle's state set
/// usually holds only what particles replace or never read, such as its texture, material and program, and then does
/// not count. Below a shader hook, which may read anything, every state set counts.
class HostSignatures {
public:
    /// Call before each cull's leaves, since state sets may have changed.
    void clear() { _path.clear(); }

    /// The DrawNeeds of the host's state at that node of the state graph.
    DrawNeeds needsOf(const osgUtil::StateGraph* graph) { return sumDownTo(graph).needs; }

    /// Returns a signature, which is equal for particles that can be drawn in each other's state.
    std::uint64_t of(const osgUtil::StateGraph* graph, const osg::Matrix* projection, const osg::Matrix* modelView);

private:
    /// The hashes and needs of the state sets from the root down to one node of the state graph.
    struct Sum {
        const osgUtil::StateGraph* graph = nullptr;
        std::uint64_t ofAll = 0;
        std::uint64_t ofThoseThatCount = 0;
        const std::string* projectionUniform = nullptr; ///< The name that the host has stated, if any.

        /// Whether depth has been reversed or given a range, which a lower state set can undo.
        bool hasOwnDepth = false;

        bool hasLightOff = false;
        bool hasHook = false;
        DrawNeeds needs;
        bool readsNodeMatrix = false; ///< Whether a hook names a matrix that differs from node to node.
    };

    Sum sumDownTo(const osgUtil::StateGraph* graph);

    std::vector<Sum> _path; ///< The last result at each depth.
};

} // namespace osgParticleLesson
