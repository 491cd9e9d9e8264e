#pragma once

#include "gpu/Replica.h"
#include "gpu/compute/ComputeReports.h"
#include "gpu/compute/StepWords.h"

namespace osgParticleLesson {

/// Steps and sorts with compute shaders. It queries no GL state in a steady frame, so it leaves its buffers bound: to
/// image unit 7, to storage bindings 6 and 7, to uniform binding 71, and to the targets for dispatching and copying.
class ComputeReplica : public Replica {
public:
    explicit ComputeReplica(std::shared_ptr<const CompiledEffect> compiled) : _compiled(std::move(compiled)) {}

    void play(osg::State& state, SharedObjects& shared, const Frame& frame) override;
    Drawn drawn(std::size_t emitter) const override;
    std::optional<Drawn> sort(osg::State& state, SharedObjects& shared, const std::vector<std::size_t>& emitters,
                              const Inputs& view, bool isOrthographic) override;
    Contents readBack(osg::State& state) const override;
    void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) override;

private:
    class Scope;

    void makeRoom(Scope& scope, std::size_t copies);
    void restart(const osg::GLExtensions& api) const;
    void step(Scope& scope, SharedObjects& shared, const LoggedStep& step);
    void use(Scope& scope, SharedObjects& shared, const Inputs& inputs);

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
    ComputeReports _reports;

    /// The frame, emitters and view of the last sort, so that the slices of one view share its order.
    std::tuple<std::uint64_t, std::vector<std::size_t>, std::vector<std::uint32_t>, bool> _sorted;
};

} // namespace osgParticleLesson
