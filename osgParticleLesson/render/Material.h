#pragma once

#include "gpu/Plan.h"

#include <osg/Program>
#include <osg/StateSet>

namespace osgParticleLesson {

inline constexpr unsigned int spriteUnit = 0;
inline constexpr unsigned int particleUnit = 1;
inline constexpr unsigned int meshUnit = 2;

/// How one emitter is drawn, shared by all nodes of its effect.
struct Material {
    /// With a plan, the shader reads the GPU back end's slots as they are.
    Material(const EmitterProgram& emitter, const EmitterPlan* plan, Diagnostics& diagnostics);

    /// Four words to a texel.
    std::size_t texelsPerParticle() const { return (columns.size() + 3) / 4; }

    std::vector<int> columns; ///< Those that the shader reads, in the order in which it is given them.
    std::vector<int> inputs;  ///< Likewise.
    osg::ref_ptr<osg::Program> shader;
    osg::ref_ptr<osg::StateSet> stateSet;
};

/// For Program::derived().
template <bool forGpu> struct Materials {
    explicit Materials(const Program& program) {
        for (const EmitterProgram& emitter : program.emitters)
            emitters.emplace_back(emitter, forGpu ? &program.derived<GpuPlan>().emitters[emitters.size()] : nullptr,
                                  diagnostics);
    }

    Diagnostics diagnostics;
    std::vector<Material> emitters;
};

} // namespace osgParticleLesson
