#include "gpu/compute/ComputeReplica.h"

#include <osg/Program>

namespace osgParticleLesson {

/// Binds the replica's buffers. Its destructor restores the host's program and textures.
class ComputeReplica::Scope {
public:
    Scope(osg::State& hostState, const ComputeReplica& replica)
        : state(hostState), api(*state.get<osg::GLExtensions>()), _replica(replica),
          _activeUnit(state.getActiveTextureUnit()) {
        if (replica._control != 0) bindBuffers();
    }

    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    ~Scope() {
        for (unsigned int unit = 0; unit < _usedUnits; ++unit) gl::giveUnitBack(state, unit, gl::textureBuffer);
        if (_usedUnits > 0) api.glBindBuffer(gl::textureBuffer, 0);
        state.setActiveTextureUnit(_activeUnit);
        const osg::Program::PerContextProgram* const program = state.getLastAppliedProgramObject();
        api.glUseProgram(program ? program->getHandle() : 0);
    }

    void bindBuffers() const {
        constexpr GLenum readsAndWrites = 0x88BA;
        constexpr GLenum uniformBuffer = 0x8A11;
        api.glBindImageTexture(7, _replica._store.texture, 0, GL_FALSE, 0, readsAndWrites, gl::fourUints);
        api.glBindBuffer(gl::dispatchBuffer, _replica._control);
        api.glBindBufferBase(uniformBuffer, 71, _replica._description);
        api.glBindBufferBase(gl::storageBuffer, 6, _replica._control);
        api.glBindBufferBase(gl::storageBuffer, 7, _replica._description);
    }

    /// Makes the texture unit active, and has the destructor restore it.
    void borrowUnit(unsigned int unit) {
        state.setActiveTextureUnit(unit);
        _usedUnits = std::max(_usedUnits, unit + 1);
    }

    void useProgram(GLuint program) {
        if (std::exchange(_program, program) != program) api.glUseProgram(program);
    }

    void upload(const StepWords& words) const {
        api.glBufferData(gl::storageBuffer, static_cast<std::ptrdiff_t>(4 * words.words().size()), words.words().data(),
                         GL_STREAM_DRAW_ARB);
    }

    /// An indirect dispatch, whose size an earlier pass wrote at that word of the control buffer.
    void dispatchAsPlanned(std::ptrdiff_t word) const {
        gl::ComputeApi::get().dispatchIndirect(4 * word);
        api.glMemoryBarrier(gl::allBarriers);
    }

    void dispatch(std::size_t columns, std::size_t rows) const {
        api.glDispatchCompute(static_cast<GLuint>(columns), static_cast<GLuint>(rows), 1);
        api.glMemoryBarrier(gl::allBarriers);
    }

    osg::State& state;
    const osg::GLExtensions& api;

private:
    const ComputeReplica& _replica;
    unsigned int _activeUnit;
    unsigned int _usedUnits = 0;
    GLuint _program = 0;
};

/// Allocates the buffers for `copies` copies of the effect, and moves the contents of any old buffers into them.
void ComputeReplica::makeRoom(Scope& scope, std::size_t copies) {
    constexpr std::size_t mostTexels = std::size_t{1} << 28U;
    const osg::GLExtensions& api = scope.api;
    const ComputePlan& plan = _compiled->derived<ComputePlan>();
    const ComputeLayout layout(*_compiled, copies);
    if (const std::size_t most = std::min<std::size_t>(gl::integer(gl::mostTextureBufferTexels), mostTexels);
        layout.texels > most)
        throw GpuRefusal("it needs " + std::to_string(layout.texels) +
                         " texels in a buffer texture, and the driver allows " + std::to_string(most));
    const ComputeLayout old = std::exchange(_layout, layout);
    gl::Texels oldStore = std::exchange(_store, {});
    const GLuint oldControl = _control;
    scope.borrowUnit(0);
    _store.create(api, layout.texels, nullptr);
    GLint size = 0;
    api.glGetBufferParameteriv(gl::textureBuffer, GL_BUFFER_SIZE_ARB, &size);
    if (size == 0) {
        oldStore.destroy(api);
        throw GpuRefusal("the driver has no memory for " + std::to_string(layout.texels * gl::texelBytes) +
                         " bytes of particles");
    }
    api.glBufferSubData(gl::textureBuffer, 0, static_cast<std::ptrdiff_t>(4 * plan.tables.size()), plan.tables.data());
    api.glGenBuffers(1, &_control);
    if (_description == 0) api.glGenBuffers(1, &_description);
    scope.bindBuffers();
    api.glBufferData(gl::dispatchBuffer, layout.byteOf(layout.words), nullptr, GL_DYNAMIC_COPY_ARB);
    restart(api);
    if (oldControl == 0) return;

    const auto copy = gl::ComputeApi::get().copyBuffer;
    api.glBindBuffer(gl::copySource, oldControl);
    copy(gl::copySource, gl::dispatchBuffer, 0, 0, old.byteOf(old.emitters[0].tileTable));
    for (std::size_t index = 0; index < old.emitters.size(); ++index) {
        const ComputeLayout::Emitter& from = old.emitters[index];
        copy(gl::copySource, gl::dispatchBuffer, old.byteOf(from.tileTable),
             layout.byteOf(layout.emitters[index].tileTable), old.byteOf(from.commands) - old.byteOf(from.tileTable));
    }
    api.glBindBuffer(gl::copySource, oldStore.buffer);
    const auto copyTexels = [&](std::size_t from, std::size_t to, std::size_t count) {
        const auto bytes = [](std::size_t texels) { return static_cast<std::ptrdiff_t>(texels * gl::texelBytes); };
        copy(gl::copySource, gl::textureBuffer, bytes(from), bytes(to), bytes(count));
    };
    for (std::size_t index = 0; index < old.emitters.size(); ++index) {
        const ComputeLayout::Emitter& from = old.emitters[index];
        const ComputeLayout::Emitter& to = layout.emitters[index];
        copyTexels(from.halves.at(_half), to.halves.at(_half), from.halves[1] - from.halves[0]);
        copyTexels(from.queues.at(1 - _half), to.queues.at(1 - _half), from.queues[1] - from.queues[0]);
    }
    oldStore.destroy(api);
    api.glDeleteBuffers(1, &oldControl);
}

/// Clears the counters and the tile tables. The hits need no clearing, since their count is reset.
void ComputeReplica::restart(const osg::GLExtensions& api) const {
    const std::ptrdiff_t tables = _layout.byteOf(_layout.emitters[0].tileTable);
    std::vector<std::uint32_t> words(std::max(_layout.byteOf(0), _layout.byteOf(_layout.sortCounts) - tables) / 4);
    api.glBufferSubData(gl::dispatchBuffer, tables, _layout.byteOf(_layout.sortCounts) - tables, words.data());
    std::fill_n(words.begin() + control::Dispatch, 3, 1);
    api.glBufferSubData(gl::dispatchBuffer, 0, _layout.byteOf(0), words.data());
}

/// Binds the program, the colliders and the wind for a pass with those inputs.
void ComputeReplica::use(Scope& scope, SharedObjects& shared, const Inputs& inputs) {
    std::shared_ptr<const GLuint>& program = _programs[inputs.windKind()];
    if (!program)
        program = shared.computeProgram(scope.api, derivedFor<ComputePlan>(*_compiled, inputs.windKind()).shader);
    scope.useProgram(*program);
    if (inputs.windField()) scope.borrowUnit(static_cast<unsigned int>(_compiled->colliders.size()));
    _wind = inputs.windField() ? shared.wind(scope.api, inputs.windField()->table) : nullptr;
    if (_wind) glBindTexture(gl::textureBuffer, _wind->texture);
    _trees.resize(_compiled->colliders.size());
    for (unsigned int index = 0; index < _trees.size(); ++index) {
        const auto tree = std::dynamic_pointer_cast<const TriangleTree>(inputs.collider(index).geometry);
        if (tree) scope.borrowUnit(index);
        _trees[index] = tree ? shared.tree(scope.api, tree) : nullptr;
        if (tree) glBindTexture(gl::textureBuffer, _trees[index]->texture);
    }
}

void ComputeReplica::step(Scope& scope, SharedObjects& shared, const LoggedStep& step) {
    if (step.copies > _layout.copies) makeRoom(scope, step.copies);
    if (step.restarts) restart(scope.api);
    use(scope, shared, step.inputs);
    _half = 1 - _half;
    StepWords words(*_compiled, _layout, step.inputs, stepWord::Kinds::Step, _half, step.inputs.windKind());
    words.describe(step, ++_position);
    scope.upload(words);
    for (std::uint32_t phase = 0; phase <= _compiled->derived<ComputePlan>().levelCount; ++phase)
        scope.dispatchAsPlanned(control::Dispatch);
    _showsPreview = false;
    if (step.emptied.empty()) return;
    StepWords emptying(*_compiled, _layout, step.inputs, stepWord::Kinds::Emptying, _half, step.inputs.windKind());
    for (const std::size_t emitter : step.emptied) emptying.markEmptied(emitter);
    scope.upload(emptying);
    scope.dispatch(1, 1);
}

void ComputeReplica::play(osg::State& state, SharedObjects& shared, const Frame& frame) {
    const auto& shown = GpuFrame::of(frame);
    _shown = shown.serial;
    if (shown.end < _position || _compiled->emitters.empty()) return;
    Scope scope(state, *this);
    const StepLog::Steps steps = takeSteps(_compiled, frame);
    for (const std::shared_ptr<const LoggedStep>& each : steps) step(scope, shared, *each);
    if (steps.empty()) _reports.receive(scope.api, *_compiled, *shown.report);
    else _reports.exchange(scope.api, *_compiled, _layout, *steps.back(), _position, *shown.report);
    if (_control == 0) return;

    StepWords preview(*_compiled, _layout, frame.inputs, stepWord::Kinds::Preview, _half, frame.inputs.windKind());
    constexpr std::uint32_t mostGroups = 65535;
    const std::uint32_t most = preview.addBirths(shown.coming);
    if (!std::exchange(_showsPreview, most > 0) && most == 0) return;
    use(scope, shared, frame.inputs);
    preview.addTrees(frame.inputs);
    scope.upload(preview);
    scope.dispatch(std::min(most / tileSize + 1, mostGroups), _layout.emitters.size());
}

Replica::Drawn ComputeReplica::drawn(std::size_t emitter) const {
    if (_control == 0) return {};
    const ComputeLayout::Emitter& own = _layout.emitters[emitter];
    return {_store.texture,
            own.halves.at(_half),
            own.slots,
            0,
            0,
            {_control, _layout.byteOf(own.commands), static_cast<GLsizei>(own.commandCount)}};
}

std::optional<Replica::Drawn> ComputeReplica::sort(osg::State& state, SharedObjects& shared,
                                                   const std::vector<std::size_t>& emitters, const Inputs& view,
                                                   bool isOrthographic) {
    constexpr GLuint passes = 6;
    if (_control == 0) return Drawn();
    std::size_t slots = 0;
    for (const std::size_t emitter : emitters) slots += _layout.emitters[emitter].slots;
    const auto commandCount = static_cast<GLsizei>(commandsFor(_compiled->emitters[emitters[0]], slots));
    const Drawn order{_store.texture,
                      _layout.sortHalves[1],
                      slots,
                      0,
                      0,
                      {_control, _layout.byteOf(_layout.sortCommands), commandCount}};
    const StepWords words(*_compiled, _layout, view, stepWord::Kinds::Preview, _half, WindKind::Uniform);
    if (const decltype(_sorted) wanted(_shown, emitters, words.words(), isOrthographic);
        std::exchange(_sorted, wanted) == wanted)
        return order;

    const Scope scope(state, *this);
    std::shared_ptr<const GLuint>& program = _sortPrograms[emitters];
    if (!program) program = shared.computeProgram(scope.api, printSortShader(*_compiled, emitters));
    scope.api.glUseProgram(*program);
    scope.upload(words);
    scope.api.glUniform4ui(1, _layout.sortHalves[0], _layout.sortHalves[1], _layout.sortCounts, _layout.sortCommands);
    scope.api.glUniform2ui(2, commandCount, isOrthographic ? 1 : 0);
    for (GLuint pass = 0; pass <= passes; ++pass) {
        scope.api.glUniform1ui(0, pass);
        pass == 0 ? scope.dispatch(1, 1) : scope.dispatchAsPlanned(control::SortDispatch);
    }
    return order;
}

Replica::Contents ComputeReplica::readBack(osg::State& state) const {
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    Contents contents{std::vector<std::vector<float>>(_compiled->emitters.size()), {}};
    if (_control == 0) return contents;
    std::vector<EmitterCounters> counters(_layout.emitters.size());
    api.glBindBuffer(gl::copySource, _control);
    api.glGetBufferSubData(gl::copySource, std::ptrdiff_t{4} * control::Count,
                           static_cast<std::ptrdiff_t>(counters.size() * sizeof counters[0]), counters.data());
    api.glBindBuffer(gl::copySource, _store.buffer);
    for (std::size_t index = 0; index < counters.size(); ++index) {
        const std::size_t texels = _compiled->derived<GpuPlan>().emitters[index].texels;
        std::vector<float> slots(4 * texels * counters[index].end);
        api.glGetBufferSubData(gl::copySource,
                               static_cast<std::ptrdiff_t>(_layout.emitters[index].halves.at(_half) * gl::texelBytes),
                               static_cast<std::ptrdiff_t>(4 * slots.size()), slots.data());
        keepLiving(slots, texels, _compiled->emitters[index].layout.columnCount, contents.living[index]);
        contents.totals.births += counters[index].births;
        contents.totals.hits += counters[index].hits;
    }
    return contents;
}

void ComputeReplica::destroy(const osg::GLExtensions& api, std::vector<GLuint>& /*queries*/) {
    _store.destroy(api);
    for (const GLuint buffer : {std::exchange(_control, 0), std::exchange(_description, 0)})
        api.glDeleteBuffers(1, &buffer);
    _reports.destroy(api);
}

} // namespace osgParticleLesson
