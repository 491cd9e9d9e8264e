#include "gpu/GpuContext.h"

#include "gpu/compute/ComputeReplica.h"
#include "gpu/feedback/FeedbackReplica.h"

#include <set>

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

GpuContext::Entry& GpuContext::entryOf(osg::State& state, const Frame& frame) {
    const auto& shown = GpuFrame::of(frame);
    const auto [entry, isNew] = _replicas.try_emplace(shown.log.get(), Entry{shown.log, nullptr});
    if (!isNew) return entry->second;
    const GpuReport::DriverSupport support = judge(state, *frame.compiled);
    shown.report->give(support);
    if (support.refusal.empty() && support.hasCompute) {
        entry->second.replica = std::make_unique<ComputeReplica>(frame.compiled);
    } else if (support.refusal.empty()) {
        if (_vertexArray.name == 0) _vertexArray.create(*state.get<osg::GLExtensions>());
        entry->second.replica = std::make_unique<FeedbackReplica>(frame.compiled, _vertexArray.name);
    }
    return entry->second;
}

void GpuContext::run(osg::State& state, std::vector<Chain>& chains) {
    ComputeScope scope(state, _shared, _reports);
    std::size_t phases = 0;
    for (const Chain& chain : chains) phases = std::max(phases, chain.passes.size());
    for (std::size_t phase = 0; phase < phases; ++phase) {
        for (Chain& chain : chains) {
            try {
                if (phase < chain.passes.size() && !chain.refusal) chain.passes[phase](scope);
            } catch (const GpuRefusal& refusal) {
                chain.refusal = refusal.what();
            }
        }
        scope.endPhase();
    }
}

/// Reports the refusals among them, and destroys those replicas.
void GpuContext::dropRefused(const osg::GLExtensions& api, const std::vector<Chain>& chains) {
    for (const Chain& chain : chains) {
        if (!chain.refusal) continue;
        chain.report->give({*chain.refusal, false, true});
        std::exchange(chain.entry->replica, nullptr)->destroy(api, _oldQueries);
    }
}

void GpuContext::play(osg::State& state, const std::vector<const Frame*>& frames) {
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    const auto isPlayed = [&](const Frame* frame) {
        const Replica* const replica = replicaOf(*frame);
        return replica && replica->shows(GpuFrame::of(*frame));
    };
    if (std::all_of(frames.begin(), frames.end(), isPlayed)) return;
    collect(api);
    const std::lock_guard lock(_mutex);
    deleteQueries(api);
    std::vector<Chain> chains;
    for (const Frame* const frame : frames) {
        Entry& entry = entryOf(state, *frame);
        if (!entry.replica || entry.replica->shows(GpuFrame::of(*frame))) continue;
        Chain& chain = chains.emplace_back(Chain{&entry, GpuFrame::of(*frame).report.get()});
        try {
            chain.passes = entry.replica->play(state, _shared, *frame);
        } catch (const GpuRefusal& refusal) {
            chain.refusal = refusal.what();
        }
    }
    run(state, chains);
    _reports.exchange(api);
    dropRefused(api, chains);
}

Replica* GpuContext::replicaOf(const Frame& frame) {
    const std::lock_guard lock(_mutex);
    const auto found = _replicas.find(GpuFrame::of(frame).log.get());

    // A log's address may be used again.
    const bool isValid = found != _replicas.end() && !found->second.isReleased && !found->second.log.expired();
    return isValid ? found->second.replica.get() : nullptr;
}

void GpuContext::sort(osg::State& state, const std::vector<Sort>& sorts) {
    const std::lock_guard lock(_mutex);
    std::vector<Chain> chains;
    std::set<const Entry*> taken;
    for (const Sort& each : sorts)
        if (Entry& entry = entryOf(state, *each.frame); entry.replica && taken.insert(&entry).second)
            chains.push_back({&entry, GpuFrame::of(*each.frame).report.get(),
                              entry.replica->sort(each.emitters, each.view, each.isOrthographic)});
    run(state, chains);
    dropRefused(*state.get<osg::GLExtensions>(), chains);
}

void GpuContext::prepare(osg::State& state, const CompiledEffect& compiled, WindKind wind,
                         const std::vector<std::vector<std::size_t>>& sorted) try {
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    const GpuReport::DriverSupport support = judge(state, compiled);
    if (!support.refusal.empty() || compiled.emitters.empty()) return;
    const std::lock_guard lock(_mutex);
    if (support.hasCompute) {
        _shared.computeProgram(api, derivedFor<ComputePlan>(compiled, wind).shader);
        for (const std::vector<std::size_t>& emitters : sorted)
            _shared.computeProgram(api, printSortShader(compiled, emitters));
        return;
    }
    if (_vertexArray.name == 0) _vertexArray.create(api);
    const gl::FeedbackScope scope(state, _vertexArray.name);
    for (const EmitterPlan& plan : derivedFor<GpuPlan>(compiled, wind).emitters) {
        if (plan.slots > 0) _shared.program(api, plan.stepShader, {}, plan.texels);
        if (plan.collides)
            _shared.program(api, plan.filterVertexShader, plan.filterGeometryShader, SlotBuffer::hitTexels);
    }
} catch (const GpuRefusal&) {
    // The node that plays the effect reports it.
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
    if (_replicas.empty()) _reports.destroy(api);
    _shared.collect(api);
}

void GpuContext::destroy(const osg::GLExtensions& api, bool isOwnContext) {
    const std::lock_guard lock(_mutex);
    for (const auto& [log, entry] : _replicas)
        if (entry.replica) entry.replica->destroy(api, _oldQueries);
    _replicas.clear();
    _reports.destroy(api);
    _shared.collect(api, 0);
    _vertexArray.destroy(api, isOwnContext);
    if (isOwnContext) deleteQueries(api);
}

void GpuContext::releaseParticles(const void* log) {
    const std::lock_guard lock(_mutex);
    if (const auto found = _replicas.find(static_cast<const StepLog*>(log)); found != _replicas.end())
        found->second.isReleased = true;
}

bool GpuContext::holdsParticles() const {
    const std::lock_guard lock(_mutex);
    return std::any_of(_replicas.begin(), _replicas.end(),
                       [](const auto& entry) { return !entry.second.isReleased && !entry.second.log.expired(); });
}

} // namespace osgParticleLesson
