#include "gpu/GpuContext.h"

#include "gpu/compute/ComputeReplica.h"
#include "gpu/feedback/FeedbackReplica.h"

namespace osgParticleLesson {

GpuReport::DriverSupport GpuContext::judge(osg::State& state, const CompiledEffect& compiled) {
    GpuReport::DriverSupport support;
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    for (const char* software : {"llvmpipe", "softpipe", "SwiftShader", "Software", "GDI Generic", "Basic Render"})
        support.isSoftware = support.isSoftware || renderer.find(software) != std::string::npos;
    if (state.get<osg::GLExtensions>()->glVersion < 3.29F) return {renderer + " has no OpenGL 3.3", support.isSoftware};

    support.hasCompute = gl::hasCompute(state);
    const auto expect = [&](std::size_t needed, GLenum limit, const char* what) {
        if (const auto most = static_cast<std::size_t>(gl::integer(limit)); needed > most)
            support.refusal = "it needs " + std::to_string(needed) + " " + what + ", and " + renderer + " allows " +
                              std::to_string(most);
    };
    if (support.hasCompute) {
        constexpr GLenum mostComputeTextures = 0x91BC;
        expect(ComputeLayout(compiled, 1).texels, gl::mostTextureBufferTexels, "texels in a buffer texture");
        expect(compiled.colliders.size(), mostComputeTextures, "textures for its colliders");
        return support;
    }
    if (!compiled.wiring.triggers.empty()) support.refusal = findFeedbackRefusal(compiled, {});
    for (const EmitterPlan& plan : compiled.derived<GpuPlan>().emitters) {
        expect(std::max(plan.slots * plan.texels, plan.tables.size() / 4), gl::mostTextureBufferTexels,
               "texels in a buffer texture");
        expect(4 * plan.texels, gl::mostFeedbackComponents, "feedback components");
    }
    return support;
}

Replica* GpuContext::play(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled,
                          const Frame& frame) {
    const auto& shown = GpuFrame::of(frame);
    GpuReport& report = *shown.report;
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    collect(api);
    const std::lock_guard lock(_mutex);
    const auto [entry, isNew] = _replicas.try_emplace(shown.log.get(), Entry{shown.log, nullptr});
    std::unique_ptr<Replica>& replica = entry->second.replica;
    if (isNew) {
        const GpuReport::DriverSupport support = judge(state, *compiled);
        report.give(support);
        if (support.refusal.empty() && support.hasCompute) {
            replica = std::make_unique<ComputeReplica>(compiled);
        } else if (support.refusal.empty()) {
            if (_vertexArray.name == 0) _vertexArray.create(api);
            replica = std::make_unique<FeedbackReplica>(compiled, _vertexArray.name);
        }
    }
    if (!replica || replica->shows(shown)) return replica.get();

    deleteQueries(api);
    try {
        replica->play(state, _shared, frame);
    } catch (const GpuRefusal& refusal) {
        report.give({refusal.what(), false, true});
        replica->destroy(api, _oldQueries);
        replica.reset();
    }
    return replica.get();
}

std::optional<Replica::Drawn> GpuContext::sort(osg::State& state, Replica& replica, const Frame& frame,
                                               const std::vector<std::size_t>& emitters, const Inputs& view,
                                               bool isOrthographic) try {
    const std::lock_guard lock(_mutex);
    return replica.sort(state, _shared, emitters, view, isOrthographic);
} catch (const GpuRefusal& refusal) {
    GpuFrame::of(frame).report->give({refusal.what(), false, true});
    return Replica::Drawn();
}

void GpuContext::deleteQueries(const osg::GLExtensions& api) {
    if (!_oldQueries.empty()) api.glDeleteQueries(static_cast<GLsizei>(_oldQueries.size()), _oldQueries.data());
    _oldQueries.clear();
}

void GpuContext::collect(const osg::GLExtensions& api) {
    const std::lock_guard lock(_mutex);
    for (auto entry = _replicas.begin(); entry != _replicas.end();) {
        const bool isGone = entry->second.isReleased || entry->second.log.expired();
        if (isGone && entry->second.replica) entry->second.replica->destroy(api, _oldQueries);
        entry = isGone ? _replicas.erase(entry) : std::next(entry);
    }
    _shared.collect(api);
}

void GpuContext::destroy(const osg::GLExtensions& api, bool isOwnContext) {
    const std::lock_guard lock(_mutex);
    for (const auto& [log, entry] : _replicas)
        if (entry.replica) entry.replica->destroy(api, _oldQueries);
    _replicas.clear();
    _shared.collect(api);
    _vertexArray.destroy(api, isOwnContext);
    if (isOwnContext) deleteQueries(api);
}

void GpuContext::releaseNode(const void* node) {
    const std::lock_guard lock(_mutex);
    if (const auto found = _replicas.find(static_cast<const StepLog*>(node)); found != _replicas.end())
        found->second.isReleased = true;
}

bool GpuContext::holdsParticles() const {
    const std::lock_guard lock(_mutex);
    return std::any_of(_replicas.begin(), _replicas.end(),
                       [](const auto& entry) { return !entry.second.isReleased && !entry.second.log.expired(); });
}

} // namespace osgParticleLesson
