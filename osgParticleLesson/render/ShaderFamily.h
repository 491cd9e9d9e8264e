#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Program>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <tuple>

namespace osgParticleLesson {

/// What a host's state adds to a shader. A host that has none of it pays for none of it.
struct ShaderVariant {
    /// The shaders know each by a #define.
    enum Feature : unsigned int {
        LogarithmicDepth = 1U << 0U,
        FragmentDepth = 1U << 1U,
        ClipPlanes = 1U << 2U,
        LinearColor = 1U << 3U,
        Panorama = 1U << 4U,
        DepthOnly = 1U << 5U,
        Thermal = 1U << 6U,
        Scenery = 1U << 7U,
        Ranged = 1U << 8U,
        ShadowMaps = 1U << 9U,
    };

    static constexpr unsigned int featureCount = 10;

    bool hasHook() const { return !hooks[0].empty() || !hooks[1].empty() || !hooks[2].empty(); }

    unsigned int features = 0;
    std::array<std::string_view, 3> hooks; ///< As host::hookDefines hold them.
};

/// Whether a hook may read a particle's velocity, which sprite records have only on request.
inline bool mayReadVelocity(std::string_view hook) { return hook.find("velocity") != std::string_view::npos; }

/// The programs that draw one kind of particles, one for each variant. Any thread may use it.
class ShaderFamily {
public:
    /// A vertex hook stands before all of this, and a fragment hook after `fragmentInputs`, whose names it can read. A
    /// name that is added to these shaders starts with opl_, since a host's hooks may use any other name.
    struct Text {
        std::string vertex;
        std::string fragmentInputs;
        std::string fragment;
    };

    /// Effects with the same text share one family, so that it is compiled once per context.
    static std::shared_ptr<const ShaderFamily> of(const Text& text);

    explicit ShaderFamily(Text text) : _text(std::move(text)), _plain(makeProgram({})) {}

    /// Returns the program for a host with no conventions or hooks of its own.
    osg::Program& plain() const { return *_plain; }

    osg::Program& program(const ShaderVariant& variant) const;

private:
    osg::ref_ptr<osg::Program> makeProgram(const ShaderVariant& variant) const;

    Text _text;
    osg::ref_ptr<osg::Program> _plain;
    mutable std::mutex _mutex;
    mutable std::map<std::tuple<unsigned int, std::string, std::string, std::string>, osg::ref_ptr<osg::Program>,
                     std::less<>>
        _variants;
};

/// Puts the program in use, with the host's uniforms, whatever the state sets have applied. If the driver cannot
/// compile it, this says why.
std::optional<Diagnostic> useProgram(osg::State& state, const osg::Program& program, bool hasHook);

} // namespace osgParticleLesson
