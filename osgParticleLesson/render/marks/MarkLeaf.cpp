#include "render/marks/MarkLeaf.h"

#include "base/Parallel.h"
#include "host/BufferCopy.h"
#include "render/DrawBindings.h"
#include "render/DrawVariants.h"

#include <osg/Notify>

#include <cstring>

namespace osgParticleLesson {
namespace {

/// A header is the planes' stride, the picture and the traits; and then the material's grid.
constexpr std::size_t headerTexels = 2;
constexpr std::size_t markPlanes = marked::Count / 4;

/// A record's fourth word is its header's texel, and this bit if a link starts there.
constexpr std::uint32_t joinsNextBit = 1U << 31U;

float depthQuantumOf(GLenum format) {
    if (format == GL_DEPTH_COMPONENT32F || format == gl::floatDepthWithStencil) return 0.0F;
    return format == GL_DEPTH_COMPONENT16 ? 0x1p-16F : 0x1p-24F;
}

/// Writes the records of some marks, whose planes are `planeStride` texels apart.
void writeRecords(const MarkCode& code, Span<const ShownMark> marks, const Inputs& view, std::uint32_t header,
                  osg::Vec4f* target, std::size_t planeStride) {
    showMarks(code, marks, view, [&](const Interpreter& results, std::size_t first, std::size_t count) {
        for (std::size_t lane = 0; lane < count; ++lane)
            results.extra(marked::Center + 3)[lane] =
                floatOf(header | (marks[first + lane].joinsNext ? joinsNextBit : 0U));
        for (std::size_t plane = 0; plane < markPlanes; ++plane) {
            const float* const words = results.extra(static_cast<int>(4 * plane));
            osg::Vec4f* const texels = target + plane * planeStride + first;
            for (std::size_t lane = 0; lane < count; ++lane)
                texels[lane].set(words[lane], words[arrayStride + lane], words[std::size_t{2} * arrayStride + lane],
                                 words[std::size_t{3} * arrayStride + lane]);
        }
    });
}

} // namespace

void MarkLeaf::clear() {
    _projection = _modelview = nullptr;
    _style = SpriteStyle::ofMarks();
    _images.clear();
    _texelCount = 0;
    _order.clear();
    _billboards.clear();
    takesDepthAgain = outdatesDepth = _dynamic = false;
}

bool MarkLeaf::admits(const MarkMaterial& material) const {
    return !material.image || _images.size() < mostImagesPerDraw ||
           std::count(_images.begin(), _images.end(), material.image) > 0;
}

void MarkLeaf::add(const MarkCode& code, const MarkMaterial& material, std::uint32_t traits,
                   const MarkSelection& selection, const Inputs& view) {
    const auto picture =
        static_cast<std::uint32_t>(std::find(_images.begin(), _images.end(), material.image) - _images.begin());
    if (material.image && picture == _images.size()) _images.emplace_back(material.image.get());
    _style.features |= material.features;
    _style.images = static_cast<unsigned int>(_images.size());

    const std::vector<ShownMark>& marks = selection.marks;
    const auto header = static_cast<std::uint32_t>(_texelCount);
    const auto records = static_cast<std::uint32_t>(header + headerTexels);
    _texelCount += headerTexels + markPlanes * marks.size();
    if (_texels.size() < _texelCount) _texels.resize(_texelCount + _texelCount / 2);
    _texels[header].set(floatOf(static_cast<std::uint32_t>(marks.size())), floatOf(material.image ? picture : ~0U),
                        floatOf(material.traits | traits), 0.0F);
    _texels[header + 1] = material.grid;
    constexpr std::size_t marksPerTask = 8 * std::size_t{launchLanes};
    parallel::forRanges(marks.size(), marksPerTask, [&](std::size_t begin, std::size_t end) {
        writeRecords(code, Span<const ShownMark>(marks).slice(begin, end), view, header, &_texels[records + begin],
                     marks.size());
    });

    // Births are rounded, off the ticks of any clock, so that marks of one moment keep their order from frame to frame.
    constexpr double ticksPerSecond = 1024.0;
    constexpr double phase = 0.37;
    constexpr std::int64_t mostEmitters = 256;
    for (std::uint32_t index = 0; index < marks.size(); ++index) {
        if (marks[index].joinsNext) _order.push_back(records + index);
        else if (!selection.births.empty())
            _billboards.emplace_back(static_cast<std::int64_t>(selection.births[index] * ticksPerSecond + phase) *
                                             mostEmitters +
                                         static_cast<std::int64_t>(code.index),
                                     records + index);
    }
}

/// Each list is in order already, so this merges the runs that they form.
void MarkLeaf::sortBillboards() {
    _merged.resize(_billboards.size());
    while (!std::is_sorted(_billboards.begin(), _billboards.end())) {
        auto target = _merged.begin();
        for (auto first = _billboards.begin(); first != _billboards.end();) {
            const auto middle = std::is_sorted_until(first, _billboards.end());
            const auto end = std::is_sorted_until(middle, _billboards.end());
            target = std::merge(first, middle, middle, end, target);
            first = end;
        }
        _billboards.swap(_merged);
    }
}

void MarkLeaf::finish() {
    sortBillboards();
    for (const auto& [key, record] : _billboards) _order.push_back(record);
    _state = &SpriteState::of(_style);
}

/// Marks may have no node whose diagnostics could say it.
void MarkLeaf::report(const std::string& cause) {
    if (std::exchange(_lastFault, cause) != cause)
        OSG_WARN << "osgParticleLesson: error: marks are not drawn, because " << cause << std::endl;
}

void MarkLeaf::submit(osg::RenderInfo& renderInfo) {
    static const UniformName projects("opl_projects");
    static const UniformName quantum("opl_depthQuantum");
    static const UniformName sun("opl_sunInView");
    osg::State& state = *renderInfo.getState();
    host::Description host = describeDraw(renderInfo, _state->style);
    if (isDepthEmpty && host.depthUnit == host::copiesDepth) host.depthUnit = host::noDepth;
    if (const std::optional<Diagnostic> fault =
            useProgram(state, _state->shaders->program(host.variant), host.variant.hasHook()))
        return report(fault->message);
    StreamBuffer& stream = StreamBuffer::of(state);
    const std::size_t texels = _texelCount + (_order.size() + 3) / 4;
    if (texels > stream.mostTexels()) throw std::bad_alloc();
    const StreamBuffer::Shared uploaded = stream.share(0, texels, [this](void* target) {
        std::memcpy(target, _texels.data(), _texelCount * sizeof(osg::Vec4f));
        std::memcpy(static_cast<std::uint32_t*>(target) + 4 * _texelCount, _order.data(),
                    _order.size() * sizeof _order[0]);
    });

    const Run run{uploaded.texture, static_cast<GLint>(4 * (uploaded.first + _texelCount)), _order.size(),
                  uploaded.first};
    DrawBindings bindings(renderInfo, host, _state->style, run, {});
    std::array<const osg::Texture*, mostImagesPerDraw> images{};
    std::copy(_images.begin(), _images.end(), images.begin());
    bindings.setImages({images.data(), _images.size()}, _state->style.images);
    bindings.uniforms.set(projects, bindings.hasSceneDepth ? 1 : 0);
    bindings.uniforms.set(quantum, depthQuantumOf(host.target.depthFormat));
    bindings.uniforms.set(sun, host.lights && host.lights->sunInView ? osg::Vec4f(*host.lights->sunInView, 1.0F)
                                                                     : osg::Vec4f());
    glDepthFunc(bindings.hasSceneDepth ? GL_ALWAYS : host.depth.function);
    state.haveAppliedAttribute(osg::StateAttribute::DEPTH);
    bindings.binding.drawQuads(_order.size());
}

void MarkLeaf::draw(osg::RenderInfo& renderInfo) {
    osg::State& state = *renderInfo.getState();
    if (_order.empty()) return;
    if (takesDepthAgain) gl::objectsOf<DepthCopy>(state).expire();
    try {
        submit(renderInfo);
    } catch (const std::bad_alloc&) {
        report("the process or the driver has no memory for them");
    }
    if (outdatesDepth) gl::objectsOf<DepthCopy>(state).expire();
}

} // namespace osgParticleLesson
