#include "gpu/compute/ComputeReports.h"

#include "gl/Gl.h"

#include <cstring>
#include <map>

namespace osgParticleLesson {
namespace {

float fromOrdered(std::uint32_t bits) { return floatOf(bits >> 31U != 0 ? bits & 0x7FFFFFFFU : ~bits); }

} // namespace

void ComputeReports::exchange(const osg::GLExtensions& api, const CompiledEffect& compiled, const ComputeLayout& layout,
                              const LoggedStep& last, std::uint64_t position, GpuReport& report) {
    constexpr std::size_t mostInFlight = 8;
    constexpr GLenum streamRead = 0x88E1;
    const bool hasHits = last.keepsHits && compiled.derived<ComputePlan>().collides;
    const bool wasWaiting = !_inFlight.empty();
    receive(api, compiled, report);
    if (hasHits ? _inFlight.size() == mostInFlight : wasWaiting) return;

    if (_spare.empty()) api.glGenBuffers(1, &_spare.emplace_back().buffer);
    Transfer& transfer = _inFlight.emplace_back(Transfer{_spare.back().buffer, _spare.back().room, nullptr, hasHits,
                                                         position, last.number, last.inputs.anchor()});
    _spare.pop_back();
    const std::ptrdiff_t bytes =
        layout.byteOf(hasHits ? std::size_t{ComputePlan::mostHits} * ComputePlan::hitWords : 0);
    api.glBindBuffer(gl::copyTarget, transfer.buffer);
    if (transfer.room < bytes) api.glBufferData(gl::copyTarget, transfer.room = bytes, nullptr, streamRead);
    gl::ComputeApi::get().copyBuffer(gl::dispatchBuffer, gl::copyTarget, 0, 0, bytes);
    transfer.fence = api.glFenceSync(gl::commandsComplete, 0);
    const std::uint32_t none = 0;
    if (hasHits) api.glBufferSubData(gl::dispatchBuffer, std::ptrdiff_t{4} * control::HitCount, sizeof none, &none);
}

void ComputeReports::receive(const osg::GLExtensions& api, const CompiledEffect& compiled, GpuReport& report) {
    for (; !_inFlight.empty() &&
           api.glClientWaitSync(_inFlight.front().fence, gl::flushCommands, 0) != gl::timeoutExpired;
         _inFlight.pop_front()) {
        api.glDeleteSync(_inFlight.front().fence);
        unpack(api, compiled, _spare.emplace_back(_inFlight.front()), report);
    }
}

void ComputeReports::unpack(const osg::GLExtensions& api, const CompiledEffect& compiled, const Transfer& transfer,
                            GpuReport& report) {
    std::vector<std::uint32_t> head(control::Count + compiled.emitters.size() * sizeof(EmitterCounters) / 4);
    const auto headBytes = static_cast<std::ptrdiff_t>(4 * head.size());
    api.glBindBuffer(gl::copyTarget, transfer.buffer);
    api.glGetBufferSubData(gl::copyTarget, 0, headBytes, head.data());
    GpuReport::Readback readback{transfer.position, transfer.step, {}};
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        EmitterCounters counters{};
        std::memcpy(&counters, &head[control::Count + index * sizeof counters / 4], sizeof counters);
        const std::array<std::uint32_t, 8>& extent = counters.lastExtent;
        GpuReport::Readback::Emitter& own = readback.emitters.emplace_back();
        own = {{}, floatOf(extent[0]), floatOf(extent[1]) / compiled.step, counters.dropped};
        const osg::Vec3d anchor = compiled.emitters[index].world ? transfer.anchor : osg::Vec3d();
        if (extent[5] != 0)
            own.box.set(anchor + osg::Vec3d(fromOrdered(~extent[2]), fromOrdered(~extent[3]), fromOrdered(~extent[4])),
                        anchor + osg::Vec3d(fromOrdered(extent[5]), fromOrdered(extent[6]), fromOrdered(extent[7])));
    }
    report.deliver(std::move(readback));

    std::vector<std::array<float, ComputePlan::hitWords>> found(
        transfer.hasHits ? std::min(head[control::HitCount], ComputePlan::mostHits) : 0);
    if (found.empty()) return;
    api.glGetBufferSubData(gl::copyTarget, headBytes, static_cast<std::ptrdiff_t>(found.size() * sizeof found[0]),
                           found.data());
    std::map<std::uint64_t, std::vector<Hit>> byPosition;
    for (const auto& words : found) {
        // A hit stores only the low 32 bits of its log position and of its step number.
        const std::uint32_t positionsBack = static_cast<std::uint32_t>(transfer.position) - bitsOf(words[3]);
        const std::int64_t step =
            transfer.step - static_cast<std::int32_t>(static_cast<std::uint32_t>(transfer.step) - bitsOf(words[14]));
        const unsigned int emitter = bitsOf(words[2]);
        const osg::Vec3d anchor =
            compiled.emitters[emitter].world ? osg::Vec3d(words[11], words[12], words[13]) : osg::Vec3d();
        byPosition[transfer.position - positionsBack].push_back(
            {emitter,
             joinId(words[1], words[0]),
             (static_cast<double>(step - 1 - compiled.prewarmSteps) + words[4]) * compiled.step,
             anchor + osg::Vec3d(words[5], words[6], words[7]),
             {words[8], words[9], words[10]},
             static_cast<unsigned int>(words[15])});
    }
    for (auto& [position, hits] : byPosition) report.deliver(position, std::move(hits));
}

void ComputeReports::destroy(const osg::GLExtensions& api) {
    for (const Transfer& transfer : _inFlight) api.glDeleteSync(_spare.emplace_back(transfer).fence);
    for (const Transfer& transfer : _spare) api.glDeleteBuffers(1, &transfer.buffer);
    _inFlight.clear();
    _spare.clear();
}

} // namespace osgParticleLesson
