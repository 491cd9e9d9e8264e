#include "gpu/feedback/FeedbackReplica.h"

namespace osgParticleLesson {
namespace {

constexpr std::size_t mostHitsPerPass = 4096;
constexpr std::ptrdiff_t hitBytes = mostHitsPerPass * SlotBuffer::hitTexels * gl::texelBytes;
constexpr std::size_t mostHitQueries = 256;

} // namespace

FeedbackReplica::FeedbackReplica(std::shared_ptr<const CompiledEffect> compiled, GLuint vertexArray)
    : _compiled(std::move(compiled)), _vertexArray(vertexArray) {
    for (std::size_t index = 0; index < _compiled->emitters.size(); ++index) _emitters.emplace_back(*_compiled, index);
}

ComputeScope::Passes FeedbackReplica::play(osg::State& state, SharedObjects& shared, const Frame& frame) {
    gl::FeedbackScope scope(state, _vertexArray);
    const auto& shown = GpuFrame::of(frame);
    deliver(scope.api, *shown.report);
    _shown = shown.serial;
    if (shown.end < _position) return {};
    for (const std::shared_ptr<const LoggedStep>& step : takeSteps(_compiled, frame)) {
        ++_position;
        for (unsigned int index = 0; index < _emitters.size(); ++index)
            _emitters[index].step(scope, shared, *step, [&] { send(scope, *step, index); });
    }
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        _emitters[index].preview(scope, shared, frame.inputs, shown.coming[index]);
    return {};
}

void FeedbackReplica::send(gl::FeedbackScope& scope, const LoggedStep& step, unsigned int emitter) {
    if (!step.keepsHits || _sent.size() == mostHitQueries) return;
    if (_spare.empty()) {
        _spare.emplace_back().hits.create(scope.api, mostHitsPerPass * SlotBuffer::hitTexels, nullptr);
        scope.api.glGenBuffers(1, &_spare.back().staging);
        scope.api.glBindBuffer(gl::textureBuffer, _spare.back().staging);
        scope.api.glBufferData(gl::textureBuffer, hitBytes, nullptr, gl::streamRead);
        scope.api.glGenQueries(1, &_spare.back().query);
    }
    HitQuery& pending = _sent.emplace_back(
        HitQuery{_spare.back().hits, _spare.back().staging, _spare.back().query, nullptr, _position, step.number,
                 emitter, _compiled->emitters[emitter].world ? step.inputs.anchor() : osg::Vec3d()});
    _spare.pop_back();
    scope.api.glBeginQuery(gl::feedbackPrimitivesWritten, pending.query);
    _emitters[emitter].filter(scope, step.inputs, record::strikes, pending.hits);
    scope.api.glEndQuery(gl::feedbackPrimitivesWritten);
    scope.api.glBindBuffer(gl::textureBuffer, pending.staging);
    gl::ComputeApi::get().copyBuffer(gl::feedbackBuffer, gl::textureBuffer, 0, 0, hitBytes);
    pending.fence = scope.api.glFenceSync(gl::commandsComplete, 0);
}

void FeedbackReplica::unpack(const osg::GLExtensions& api, const HitQuery& pending, std::vector<Hit>& hits) const {
    api.glDeleteSync(pending.fence);
    GLuint count = 0;
    api.glGetQueryObjectuiv(pending.query, GL_QUERY_RESULT, &count);
    if (count == 0) return;
    std::vector<std::array<float, 4 * SlotBuffer::hitTexels>> found(std::min<std::size_t>(count, mostHitsPerPass));
    api.glBindBuffer(gl::textureBuffer, pending.staging);
    api.glGetBufferSubData(gl::textureBuffer, 0, static_cast<std::ptrdiff_t>(found.size() * sizeof found[0]),
                           found.data());
    for (const auto& words : found)
        hits.push_back({pending.emitter,
                        joinId(words[1], words[0]),
                        (static_cast<double>(pending.step - 1 - _compiled->prewarmSteps) + words[2]) * _compiled->step,
                        pending.anchor + osg::Vec3d(words[4], words[5], words[6]),
                        {words[8], words[9], words[10]},
                        static_cast<unsigned int>(words[11])});
}

/// Delivers the hits of each step that the GPU has finished. It never waits.
void FeedbackReplica::deliver(const osg::GLExtensions& api, GpuReport& report) {
    while (!_sent.empty()) {
        const std::uint64_t position = _sent.front().position;
        const auto end = std::find_if(_sent.begin(), _sent.end(),
                                      [&](const HitQuery& pending) { return pending.position != position; });
        if (api.glClientWaitSync(std::prev(end)->fence, gl::flushCommands, 0) == gl::timeoutExpired) return;
        std::vector<Hit> hits;
        std::for_each(_sent.begin(), end, [&](const HitQuery& pending) { unpack(api, pending, hits); });
        report.deliver(position, std::move(hits));
        _spare.insert(_spare.end(), _sent.begin(), end);
        _sent.erase(_sent.begin(), end);
    }
}

Replica::Drawn FeedbackReplica::drawn(std::size_t emitter) const {
    const SlotBuffer& slots = _emitters[emitter];
    return {slots.current().texture, 0, slots.slots(), slots.plan().rings.back().first, slots.oldest()};
}

Replica::Contents FeedbackReplica::readBack(osg::State& state) const {
    const gl::FeedbackScope scope(state, _vertexArray);
    Contents contents;
    for (const SlotBuffer& emitter : _emitters) {
        const int columns = _compiled->emitters[contents.living.size()].layout.columnCount;
        std::vector<float> words(emitter.current().buffer == 0 ? 0 : 4 * emitter.plan().texels * emitter.slots());
        scope.api.glBindBuffer(gl::textureBuffer, emitter.current().buffer);
        if (!words.empty())
            scope.api.glGetBufferSubData(gl::textureBuffer, 0,
                                         static_cast<std::ptrdiff_t>(words.size() * sizeof(float)), words.data());
        keepLiving(words, emitter.plan().texels, columns, contents.living.emplace_back());
        for (std::size_t first = columns; first < words.size(); first += 4 * emitter.plan().texels) {
            contents.totals.births += bitsOf(words[first + record::Births]);
            contents.totals.hits += bitsOf(words[first + record::Hits]);
        }
    }
    return contents;
}

void FeedbackReplica::destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) {
    for (SlotBuffer& emitter : _emitters) emitter.destroy(api);
    for (const HitQuery& pending : _sent) api.glDeleteSync(_spare.emplace_back(pending).fence);
    for (HitQuery& pending : _spare) {
        pending.hits.destroy(api);
        api.glDeleteBuffers(1, &pending.staging);
        queries.push_back(pending.query);
    }
}

} // namespace osgParticleLesson
