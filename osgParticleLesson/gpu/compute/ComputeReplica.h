#pragma once

#include "gpu/Replica.h"

namespace osgParticleLesson {

/// Steps and sorts with compute shaders. It queries no GL state in a steady frame, so it leaves its buffers bound: to
/// image unit 7, to storage bindings 6 and 7, to uniform binding 71, and to the targets for dispatching and copying.
class ComputeReplica : public Replica {
public:
    explicit ComputeReplica(std::shared_ptr<const CompiledEffect> compiled) : _compiled(std::move(compiled)) {}

    ComputeScope::Passes play(osg::State& state, SharedObjects& shared, const Frame& frame) override;
    Drawn drawn(std::size_t emitter) const override;
    ComputeScope::Passes sort(const std::vector<std::size_t>& emitters, const Inputs& view,
                              bool isOrthographic) override;
    std::optional<Drawn> order() const override;
    Contents readBack(osg::State& state) const override;
    void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) override;

private:
    bool enter(ComputeScope& scope) const { return scope.enter(_store.texture, _control, _description); }
    void makeRoom(ComputeScope& scope, std::size_t copies);
    void restart(const osg::GLExtensions& api) const;
    void use(ComputeScope& scope, const Inputs& inputs);
    void beginStep(ComputeScope& scope, const LoggedStep& step);
    void empty(ComputeScope& scope, const LoggedStep& step);
    void preview(ComputeScope& scope, const Frame& frame);
    void runSortPass(ComputeScope& scope, GLuint pass);

    std::shared_ptr<const CompiledEffect> _compiled;
    ComputeLayout _layout;
    gl::Texels _store;
    GLuint _control = 0;
    GLuint _description = 0;
    std::uint32_t _half = 0; ///< Which half of the double-buffered slots the last step wrote.
    bool _showsPreview = false;
    std::map<WindKind, std::shared_ptr<const GLuint>> _programs;
    std::shared_ptr<const gl::Texels> _wind;
    std::map<std::vector<std::size_t>, std::shared_ptr<const GLuint>> _sortPrograms;
    std::vector<std::shared_ptr<const gl::Texels>> _trees;
    std::uint64_t _transfer = 0; ///< The last that has its counters; see ComputeReports::request().

    /// The frame, emitters and view of the last sort, so that the slices of one view share its order.
    std::tuple<std::uint64_t, std::vector<std::size_t>, std::vector<std::uint32_t>, bool> _sorted;
};

} // namespace osgParticleLesson
