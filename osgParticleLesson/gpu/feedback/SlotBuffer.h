#pragma once

#include "gpu/Plan.h"
#include "gpu/SharedObjects.h"
#include "gpu/StepLog.h"
#include "gpu/feedback/FeedbackScope.h"

namespace osgParticleLesson {

/// The particles of one emitter in one context: two ping-pong buffers, and the transform feedback passes between them.
class SlotBuffer {
public:
    /// Texels of one filtered hit: (id, id, moment, step), its position, and its normal and module.
    static constexpr std::size_t hitTexels = 3;

    SlotBuffer(const CompiledEffect& compiled, std::size_t emitter)
        : _compiled(&compiled), _index(emitter), _emitter(&compiled.emitters[emitter]),
          _plan(&compiled.derived<GpuPlan>().emitters[emitter]) {}

    /// Plays one step. `afterImpacts` is called after each pass in which particles may have collided.
    void step(gl::FeedbackScope& scope, SharedObjects& shared, const LoggedStep& step,
              const std::function<void()>& afterImpacts);

    /// Initialises the births that come before the next step, for drawing only.
    void preview(gl::FeedbackScope& scope, SharedObjects& shared, const Inputs& inputs,
                 const std::vector<Births>& coming);

    /// Writes the last pass's impacts that have one of the `record` flags, as far as `target` has room.
    void filter(gl::FeedbackScope& scope, const Inputs& inputs, std::uint32_t flags, const gl::Texels& target) const;

    const gl::Texels& current() const { return _slots[0]; }

    /// The index, within the last ring, of the oldest particle that current() can hold.
    std::uint32_t oldest() const { return _oldest; }

    /// The current number of buffer slots, which rises as spawns make the last ring grow.
    std::uint32_t slots() const { return _rings.empty() ? 0 : _rings.back().first + _rings.back().size; }

    const EmitterPlan& plan() const { return *_plan; }
    void destroy(const osg::GLExtensions& api);

private:
    /// The values of the uniforms of the same names in step.glsl.
    struct Pass {
        std::uint32_t kept = 0;
        int action = -1;
        bool moves = false;
        bool refills = false;
        bool previews = false;
    };

    /// Runs of births, in the words that step.glsl reads.
    struct Batches {
        std::size_t count;
        std::vector<GLuint> places;
        std::vector<GLuint> spawns; ///< It is empty unless the effect is compiled for spawns.
    };

    void create(gl::FeedbackScope& scope, SharedObjects& shared);
    GLuint stepProgramFor(const osg::GLExtensions& api, SharedObjects& shared, WindKind wind);
    void use(gl::FeedbackScope& scope, GLuint program, const Inputs& inputs) const;
    void run(gl::FeedbackScope& scope, SharedObjects& shared, const Inputs& inputs, const Pass& pass,
             const Batches& batches = {}, std::size_t first = 0);
    void allocate(gl::FeedbackScope& scope, gl::Texels& slots) const;
    void grow(gl::FeedbackScope& scope, SharedObjects& shared, const LoggedStep& step);
    Batches place(const std::vector<Births>& births, std::vector<std::uint32_t>& heads) const;
    void noteStop(gl::FeedbackScope& scope, const Inputs& inputs) const;

    const CompiledEffect* _compiled;
    std::size_t _index;
    const CompiledEmitter* _emitter;
    const EmitterPlan* _plan;
    std::array<gl::Texels, 2> _slots;
    gl::Texels _tables;
    std::array<gl::Texels, 2> _stop; ///< Shaders read the first, which is copied from the second after each filter.
    std::map<WindKind, std::shared_ptr<const GLuint>> _stepPrograms;
    std::shared_ptr<const gl::Texels> _wind;
    std::shared_ptr<const GLuint> _filterProgram;
    std::vector<std::shared_ptr<const gl::Texels>> _trees;
    std::vector<EmitterPlan::Ring> _rings;
    std::vector<std::uint32_t> _heads; ///< The next buffer slot of each ring.
    std::uint32_t _oldest = 0;
};

} // namespace osgParticleLesson
