#include "gpu/compute/ComputeReports.h"

#include "gl/Gl.h"

#include <cstring>
#include <map>

namespace osgParticleLesson {
namespace {

float fromOrdered(std::uint32_t bits) { return floatOf(bits >> 31U != 0 ? bits & 0x7FFFFFFFU : ~bits); }

constexpr std::ptrdiff_t hitTableBytes = std::ptrdiff_t{4} * ComputePlan::mostHits * ComputePlan::hitWords;

std::ptrdiff_t counterBytesOf(const std::vector<ComputeReports::Part>& parts) {
    std::ptrdiff_t bytes = 0;
    for (const ComputeReports::Part& part : parts) bytes += part.counterBytes;
    return bytes;
}

void deliverCounters(const ComputeReports::Part& part, const std::uint32_t* head) {
    const CompiledEffect& compiled = *part.compiled;
    GpuReport::Readback readback{part.position, part.step, {}};
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        EmitterCounters counters{};
        std::memcpy(&counters, &head[control::Count + index * sizeof counters / 4], sizeof counters);
        const std::array<std::uint32_t, 8>& extent = counters.lastExtent;
        GpuReport::Readback::Emitter& own = readback.emitters.emplace_back();
        own = {{}, floatOf(extent[0]), floatOf(extent[1]) / compiled.step, counters.dropped};
        const osg::Vec3d anchor = compiled.emitters[index].world ? part.anchor : osg::Vec3d();
        if (extent[5] != 0)
            own.box.set(anchor + osg::Vec3d(fromOrdered(~extent[2]), fromOrdered(~extent[3]), fromOrdered(~extent[4])),
                        anchor + osg::Vec3d(fromOrdered(extent[5]), fromOrdered(extent[6]), fromOrdered(extent[7])));
    }
    part.report->deliver(std::move(readback));
}

void deliverHits(const ComputeReports::Part& part, const std::vector<std::array<float, ComputePlan::hitWords>>& found) {
    const CompiledEffect& compiled = *part.compiled;
    std::map<std::uint64_t, std::vector<Hit>> byPosition;
    for (const auto& words : found) {
        // A hit stores only the low 32 bits of its log position and of its step number.
        const std::uint32_t positionsBack = static_cast<std::uint32_t>(part.position) - bitsOf(words[3]);
        const std::int64_t step =
            part.step - static_cast<std::int32_t>(static_cast<std::uint32_t>(part.step) - bitsOf(words[14]));
        const unsigned int emitter = bitsOf(words[2]);
        const osg::Vec3d anchor =
            compiled.emitters[emitter].world ? osg::Vec3d(words[11], words[12], words[13]) : osg::Vec3d();
        byPosition[part.position - positionsBack].push_back(
            {emitter,
             joinId(words[1], words[0]),
             (static_cast<double>(step - 1 - compiled.prewarmSteps) + words[4]) * compiled.step,
             anchor + osg::Vec3d(words[5], words[6], words[7]),
             {words[8], words[9], words[10]},
             static_cast<unsigned int>(words[15])});
    }
    for (auto& [position, hits] : byPosition) part.report->deliver(position, std::move(hits));
}

} // namespace

void ComputeReports::request(Part part, std::uint64_t& lastTransfer) {
    constexpr std::size_t mostInFlight = 8;
    if (_inFlight.size() >= mostInFlight || (!part.hasHits && lastTransfer > _received)) return;
    _requested.push_back(std::move(part));
    lastTransfer = _received + _inFlight.size() + 1;
}

void ComputeReports::exchange(const osg::GLExtensions& api) {
    for (; !_inFlight.empty() &&
           api.glClientWaitSync(_inFlight.front().fence, gl::flushCommands, 0) != gl::timeoutExpired;
         _inFlight.pop_front()) {
        api.glDeleteSync(_inFlight.front().fence);
        unpack(api, _inFlight.front());
        _spare.emplace_back(std::move(_inFlight.front())).parts.clear();
        ++_received;
    }
    if (!_requested.empty()) send(api);
}

void ComputeReports::send(const osg::GLExtensions& api) {
    if (_spare.empty()) api.glGenBuffers(1, &_spare.emplace_back().buffer);
    Transfer& transfer = _inFlight.emplace_back(std::move(_spare.back()));
    _spare.pop_back();
    transfer.parts.swap(_requested);
    std::ptrdiff_t counters = 0;
    std::ptrdiff_t hits = counterBytesOf(transfer.parts);
    const std::ptrdiff_t bytes =
        hits + hitTableBytes * std::count_if(transfer.parts.begin(), transfer.parts.end(), std::mem_fn(&Part::hasHits));
    api.glBindBuffer(gl::copyTarget, transfer.buffer);
    if (transfer.room < bytes) api.glBufferData(gl::copyTarget, transfer.room = bytes, nullptr, gl::streamRead);
    const auto copy = gl::ComputeApi::get().copyBuffer;
    for (const Part& part : transfer.parts) {
        api.glBindBuffer(gl::copySource, part.control);
        copy(gl::copySource, gl::copyTarget, 0, std::exchange(counters, counters + part.counterBytes),
             part.counterBytes);
        if (!part.hasHits) continue;
        copy(gl::copySource, gl::copyTarget, part.counterBytes, std::exchange(hits, hits + hitTableBytes),
             hitTableBytes);
        const std::uint32_t none = 0;
        api.glBufferSubData(gl::copySource, std::ptrdiff_t{4} * control::HitCount, sizeof none, &none);
    }
    transfer.fence = api.glFenceSync(gl::commandsComplete, 0);
}

void ComputeReports::unpack(const osg::GLExtensions& api, const Transfer& transfer) {
    std::ptrdiff_t hits = counterBytesOf(transfer.parts);
    std::vector<std::uint32_t> heads(hits / 4);
    api.glBindBuffer(gl::copyTarget, transfer.buffer);
    api.glGetBufferSubData(gl::copyTarget, 0, hits, heads.data());
    const std::uint32_t* next = heads.data();
    for (const Part& part : transfer.parts) {
        const std::uint32_t* const head = std::exchange(next, next + part.counterBytes / 4);
        deliverCounters(part, head);
        if (!part.hasHits) continue;
        std::vector<std::array<float, ComputePlan::hitWords>> found(
            std::min(head[control::HitCount], ComputePlan::mostHits));
        if (!found.empty())
            api.glGetBufferSubData(gl::copyTarget, hits, static_cast<std::ptrdiff_t>(found.size() * sizeof found[0]),
                                   found.data());
        hits += hitTableBytes;
        deliverHits(part, found);
    }
}

void ComputeReports::destroy(const osg::GLExtensions& api) {
    for (const Transfer& transfer : _inFlight) api.glDeleteSync(_spare.emplace_back(transfer).fence);
    for (const Transfer& transfer : _spare) api.glDeleteBuffers(1, &transfer.buffer);
    _received += _inFlight.size();
    _inFlight.clear();
    _spare.clear();
}

} // namespace osgParticleLesson
