#include "gpu/feedback/SlotBuffer.h"

#include "gl/Compute.h"

namespace osgParticleLesson {
namespace {

constexpr std::size_t batchWords = 8;
constexpr std::array<GLuint, 4 * SlotBuffer::hitTexels> noHit{};

} // namespace

void SlotBuffer::allocate(gl::FeedbackScope& scope, gl::Texels& slots) const {
    slots.destroy(scope.api);
    slots.create(scope.api, this->slots() * _plan->texels, nullptr);
    GLint size = 0;
    scope.api.glGetBufferParameteriv(gl::textureBuffer, GL_BUFFER_SIZE_ARB, &size);
    if (size == 0 || this->slots() * _plan->texels > static_cast<std::size_t>(gl::integer(gl::mostTextureBufferTexels)))
        throw GpuRefusal("the driver has no memory for " + std::to_string(this->slots()) + " particles");
}

/// Grows the last ring to hold `step.copies` copies of the effect. Its particles move to its start, oldest first.
void SlotBuffer::grow(gl::FeedbackScope& scope, SharedObjects& shared, const LoggedStep& step) {
    const EmitterPlan::Ring old = _rings.back();
    _rings.back().size = static_cast<std::uint32_t>(_plan->rings.back().size * step.copies);
    scope.bind(stepUnit::Slots, {});
    allocate(scope, _slots[1]);
    scope.api.glBindBuffer(gl::feedbackBuffer, _slots[0].buffer);
    const auto copy = [&, bytes = static_cast<std::ptrdiff_t>(_plan->texels * gl::texelBytes)](
                          std::ptrdiff_t from, std::ptrdiff_t to, std::ptrdiff_t count) {
        gl::ComputeApi::get().copyBuffer(gl::feedbackBuffer, gl::textureBuffer, from * bytes, to * bytes,
                                         count * bytes);
    };
    const std::uint32_t head = std::exchange(_heads.back(), old.size);
    copy(0, 0, old.first);
    copy(old.first + head, old.first, old.size - head);
    copy(old.first, old.first + old.size - head, head);
    std::swap(_slots[0], _slots[1]);
    allocate(scope, _slots[1]);
    run(scope, shared, step.inputs, {old.first + old.size});
}

GLuint SlotBuffer::stepProgramFor(const osg::GLExtensions& api, SharedObjects& shared, WindKind wind) {
    std::shared_ptr<const GLuint>& program = _stepPrograms[wind];
    if (!program)
        program =
            shared.program(api, derivedFor<GpuPlan>(*_compiled, wind).emitters[_index].stepShader, {}, _plan->texels);
    return *program;
}

void SlotBuffer::create(gl::FeedbackScope& scope, SharedObjects& shared) {
    if (_plan->collides)
        _filterProgram = shared.program(scope.api, _plan->filterVertexShader, _plan->filterGeometryShader, hitTexels);
    _rings = _plan->rings;
    for (gl::Texels& slots : _slots) allocate(scope, slots);
    for (gl::Texels& stop : _stop) stop.create(scope.api, hitTexels, noHit.data());
    _tables.create(scope.api, _plan->tables.size() / 4, _plan->tables.data());
    _trees.resize(_plan->trees.size());
}

void SlotBuffer::destroy(const osg::GLExtensions& api) {
    for (gl::Texels* texels : {&_slots.front(), &_slots.back(), &_stop.front(), &_stop.back(), &_tables})
        texels->destroy(api);
}

void SlotBuffer::use(gl::FeedbackScope& scope, GLuint program, const Inputs& inputs) const {
    std::vector<GLuint> words(inputs.words(), inputs.words() + inputCountFor(*_compiled, inputs.windKind()));
    words.resize((words.size() + 3) / 4 * 4);
    scope.api.glUseProgram(program);
    scope.api.glUniform4uiv(scope.api.glGetUniformLocation(program, "inputs"), static_cast<GLsizei>(words.size() / 4),
                            words.data());
    scope.bind(stepUnit::Slots, _slots[0]);
    scope.bind(stepUnit::Tables, _tables);
    scope.bind(stepUnit::Stop, _stop[0]);
}

void SlotBuffer::run(gl::FeedbackScope& scope, SharedObjects& shared, const Inputs& inputs, const Pass& pass,
                     const Batches& batches, std::size_t first) {
    const std::size_t batchCount = std::min(batches.count - first, EmitterPlan::mostBatches);
    const osg::GLExtensions& api = scope.api;
    const GLuint program = stepProgramFor(api, shared, inputs.windKind());
    const auto location = [&](const std::string& name) { return api.glGetUniformLocation(program, name.c_str()); };
    use(scope, program, inputs);
    if (inputs.windField()) scope.bind(stepUnit::Wind, _stop[0]); // An upload binds the table to the active unit.
    _wind = inputs.windField() ? shared.wind(api, inputs.windField()->table) : nullptr;
    if (_wind) scope.bind(stepUnit::Wind, *_wind);
    for (unsigned int index = 0; index < _trees.size(); ++index) {
        const ColliderPose& pose = inputs.collider(_plan->trees[index]);
        scope.bind(stepUnit::FirstTree + index, _stop[0]); // A placeholder, in case the collider is missing.
        const auto tree = std::dynamic_pointer_cast<const TriangleTree>(pose.geometry);
        _trees[index] = tree ? shared.tree(api, tree) : nullptr;
        if (tree) scope.bind(stepUnit::FirstTree + index, *_trees[index]);
        api.glUniformMatrix4fv(location("toMesh" + std::to_string(index)), 1, GL_FALSE,
                               (tree ? osg::Matrixf(pose.toMesh) : osg::Matrixf::scale(0, 0, 0)).ptr());
    }
    for (const auto& [name, value] :
         std::initializer_list<std::pair<const char*, int>>{{"kept", static_cast<int>(pass.kept)},
                                                            {"action", pass.action},
                                                            {"moves", pass.moves},
                                                            {"refills", pass.refills},
                                                            {"previews", pass.previews},
                                                            {"batchCount", static_cast<int>(batchCount)}})
        api.glUniform1i(location(name), value);
    if (batchCount > 0)
        api.glUniform4uiv(location("batches"), static_cast<GLsizei>(2 * batchCount),
                          &batches.places[first * batchWords]);
    if (batchCount > 0 && !batches.spawns.empty())
        api.glUniform4uiv(location("spawns"), static_cast<GLsizei>(EmitterPlan::spawnTexels * batchCount),
                          &batches.spawns[4 * EmitterPlan::spawnTexels * first]);
    scope.run(slots(), _slots[1]);
    std::swap(_slots[0], _slots[1]);
}

/// Gives each run of births the next buffer slots of its ring, and advances `heads`.
SlotBuffer::Batches SlotBuffer::place(const std::vector<Births>& births, std::vector<std::uint32_t>& heads) const {
    Batches batches{};
    for (const Births& each : births) {
        const auto high = static_cast<GLuint>(each.firstId >> 32U);
        const std::size_t number = _plan->ringOf[high >> birthSourceShift];
        const EmitterPlan::Ring& ring = _rings[number];
        const auto count = static_cast<GLuint>(std::min<std::uint64_t>(each.count, ring.size));
        if (count == 0) continue;
        ++batches.count;
        if (_compiled->variant.spawns) {
            const SpawnFrame spawn = each.spawn ? *each.spawn : SpawnFrame();
            std::transform(spawn.velocity.ptr(), spawn.velocity.ptr() + 3, std::back_inserter(batches.spawns), bitsOf);
            std::transform(spawn.words.begin(), spawn.words.end(), std::back_inserter(batches.spawns), bitsOf);
            batches.spawns.resize(4 * EmitterPlan::spawnTexels * batches.count);
        }
        batches.places.insert(batches.places.end(),
                              {ring.first, ring.size, heads[number], count, static_cast<GLuint>(each.firstId), high,
                               bitsOf(each.firstAge), bitsOf(each.ageChange)});
        heads[number] = (heads[number] + count) % ring.size;
    }
    return batches;
}

void SlotBuffer::filter(gl::FeedbackScope& scope, const Inputs& inputs, std::uint32_t flags,
                        const gl::Texels& target) const {
    use(scope, *_filterProgram, inputs);
    scope.api.glUniform1i(scope.api.glGetUniformLocation(*_filterProgram, "wanted"), static_cast<GLint>(flags));
    scope.run(slots(), target);
}

/// Records a hit that stops the emitter. The buffer has room for one hit and is unchanged if there is none, so it
/// serves as a flag.
void SlotBuffer::noteStop(gl::FeedbackScope& scope, const Inputs& inputs) const {

    filter(scope, inputs, record::stops, _stop[1]);
    scope.api.glBindBuffer(gl::textureBuffer, _stop[0].buffer);
    gl::ComputeApi::get().copyBuffer(gl::feedbackBuffer, gl::textureBuffer, 0, 0, sizeof noHit);
}

void SlotBuffer::step(gl::FeedbackScope& scope, SharedObjects& shared, const LoggedStep& step,
                      const std::function<void()>& afterImpacts) {
    if (_plan->slots == 0) return;
    if (_rings.empty()) {
        stepProgramFor(scope.api, shared, step.inputs.windKind());
        create(scope, shared);
    }
    if (step.restarts) {
        _heads.assign(_plan->rings.size(), 0);
        for (const gl::Texels& stop : _stop) {
            scope.api.glBindBuffer(gl::textureBuffer, stop.buffer);
            scope.api.glBufferSubData(gl::textureBuffer, 0, sizeof noHit, noHit.data());
        }
        run(scope, shared, step.inputs, {0});
    }
    if (_plan->rings.back().size * step.copies > _rings.back().size) grow(scope, shared, step);
    for (const std::size_t action : step.actions) run(scope, shared, step.inputs, {slots(), static_cast<int>(action)});
    const auto advance = [&](const Pass& pass, const Batches& batches, std::size_t first) {
        run(scope, shared, step.inputs, pass, batches, first);
        if (_emitter->mayStop) noteStop(scope, step.inputs);
        if (_plan->collides) afterImpacts();
    };

    // Particles move in a pass of their own if births must see a stop, or if a birth could overwrite the id of a hit.
    const bool movesFirst = _emitter->mayStop || (_plan->collides && step.keepsHits);
    if (movesFirst) advance({slots(), -1, true}, {}, 0);
    const Batches batches = place(step.births[_index], _heads);
    for (std::size_t done = 0; done == 0 || done < batches.count; done += EmitterPlan::mostBatches)
        advance({slots(), -1, done == 0 && !movesFirst, done == 0 && step.refills[_index]}, batches, done);
}

void SlotBuffer::preview(gl::FeedbackScope& scope, SharedObjects& shared, const Inputs& inputs,
                         const std::vector<Births>& coming) {
    if (_rings.empty()) return;
    std::vector<std::uint32_t> heads = _heads;
    const Batches batches = place(coming, heads);
    _oldest = heads.back();
    if (batches.count > 0) run(scope, shared, inputs, {slots(), -1, false, false, true}, batches);
}

} // namespace osgParticleLesson
