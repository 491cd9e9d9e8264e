#include "gpu/compute/ComputeReplica.h"

#include "gpu/compute/StepWords.h"

namespace osgParticleLesson {

/// Allocates the buffers for `copies` copies of the effect, and moves the contents of any old buffers into them.
void ComputeReplica::makeRoom(ComputeScope& scope, std::size_t copies) {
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
    enter(scope);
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
void ComputeReplica::use(ComputeScope& scope, const Inputs& inputs) {
    SharedObjects& shared = scope.shared;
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

void ComputeReplica::beginStep(ComputeScope& scope, const LoggedStep& step) {
    if (step.copies > _layout.copies) makeRoom(scope, step.copies);
    enter(scope);
    if (step.restarts) restart(scope.api);
    use(scope, step.inputs);
    _half = 1 - _half;
    StepWords words(*_compiled, _layout, step.inputs, stepWord::Kinds::Step, _half, step.inputs.windKind());
    words.describe(step, ++_position);
    scope.upload(words.words());
    scope.dispatchAsPlanned(control::Dispatch);
    _showsPreview = false;
}

void ComputeReplica::empty(ComputeScope& scope, const LoggedStep& step) {
    if (enter(scope)) use(scope, step.inputs);
    StepWords words(*_compiled, _layout, step.inputs, stepWord::Kinds::Emptying, _half, step.inputs.windKind());
    for (const std::size_t emitter : step.emptied) words.markEmptied(emitter);
    scope.upload(words.words());
    scope.dispatch(1, 1);
}

void ComputeReplica::preview(ComputeScope& scope, const Frame& frame) {
    constexpr std::uint32_t mostGroups = 65535;
    if (_control == 0) return;
    StepWords words(*_compiled, _layout, frame.inputs, stepWord::Kinds::Preview, _half, frame.inputs.windKind());
    const std::uint32_t most = words.addBirths(GpuFrame::of(frame).coming);
    if (!std::exchange(_showsPreview, most > 0) && most == 0) return;
    enter(scope);
    use(scope, frame.inputs);
    words.addTrees(frame.inputs);
    scope.upload(words.words());
    scope.dispatch(std::min(most / tileSize + 1, mostGroups), _layout.emitters.size());
}

ComputeScope::Passes ComputeReplica::play(osg::State& /*state*/, SharedObjects& /*shared*/, const Frame& frame) {
    const auto& shown = GpuFrame::of(frame);
    _shown = shown.serial;
    if (shown.end < _position || _compiled->emitters.empty()) return {};
    const ComputePlan& plan = _compiled->derived<ComputePlan>();
    const StepLog::Steps steps = takeSteps(_compiled, frame);
    ComputeScope::Passes passes;
    for (const std::shared_ptr<const LoggedStep>& step : steps) {
        passes.emplace_back([this, step](ComputeScope& scope) { beginStep(scope, *step); });
        passes.insert(passes.end(), plan.levelCount, [this, step](ComputeScope& scope) {
            if (enter(scope)) use(scope, step->inputs);
            scope.dispatchAsPlanned(control::Dispatch);
        });
        if (!step->emptied.empty()) passes.emplace_back([this, step](ComputeScope& scope) { empty(scope, *step); });
    }
    passes.emplace_back([this, &frame, &plan, last = steps.empty() ? nullptr : steps.back()](ComputeScope& scope) {
        if (last)
            scope.reports.request({_compiled, GpuFrame::of(frame).report, _control, _layout.byteOf(0),
                                   last->keepsHits && plan.collides, _position, last->number, last->inputs.anchor()},
                                  _transfer);
        preview(scope, frame);
    });
    return passes;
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

std::optional<Replica::Drawn> ComputeReplica::order() const {
    const std::vector<std::size_t>& emitters = std::get<1>(_sorted);
    if (_control == 0 || emitters.empty()) return Drawn();
    std::size_t slots = 0;
    for (const std::size_t emitter : emitters) slots += _layout.emitters[emitter].slots;
    const auto commandCount = static_cast<GLsizei>(commandsFor(_compiled->emitters[emitters[0]], slots));
    return Drawn{_store.texture,
                 _layout.sortHalves[1],
                 slots,
                 0,
                 0,
                 {_control, _layout.byteOf(_layout.sortCommands), commandCount}};
}

void ComputeReplica::runSortPass(ComputeScope& scope, GLuint pass) {
    const auto& [frame, emitters, words, isOrthographic] = _sorted;
    if (enter(scope) || pass == 0) {
        std::shared_ptr<const GLuint>& program = _sortPrograms[emitters];
        if (!program) program = scope.shared.computeProgram(scope.api, printSortShader(*_compiled, emitters));
        scope.useProgram(*program);
        scope.api.glUniform4ui(1, _layout.sortHalves[0], _layout.sortHalves[1], _layout.sortCounts,
                               _layout.sortCommands);
        scope.api.glUniform2ui(2, order()->commands.count, isOrthographic ? 1 : 0);
    }
    scope.api.glUniform1ui(0, pass);
    if (pass > 0) return scope.dispatchAsPlanned(control::SortDispatch);
    scope.upload(words);
    scope.dispatch(1, 1);
}

ComputeScope::Passes ComputeReplica::sort(const std::vector<std::size_t>& emitters, const Inputs& view,
                                          bool isOrthographic) {
    constexpr GLuint passCount = 7;
    if (_control == 0) return {};
    const StepWords words(*_compiled, _layout, view, stepWord::Kinds::Preview, _half, WindKind::Uniform);
    if (const decltype(_sorted) wanted(_shown, emitters, words.words(), isOrthographic);
        std::exchange(_sorted, wanted) == wanted)
        return {};
    ComputeScope::Passes passes;
    for (GLuint pass = 0; pass < passCount; ++pass)
        passes.emplace_back([this, pass](ComputeScope& scope) { runSortPass(scope, pass); });
    return passes;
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
}

} // namespace osgParticleLesson
