#pragma once

#include "render/DirectLeaf.h"
#include "render/SpriteStyle.h"
#include "render/marks/MarkMaterial.h"
#include "render/marks/MarkSelection.h"

#include <osgUtil/RenderStage>

namespace osgParticleLesson {

/// One draw call of marks. The cull writes their records, so the draw reads nothing that the next update changes.
class MarkLeaf final : public DirectLeaf {
public:
    void clear();

    /// Whether it has room for the material's image.
    bool admits(const MarkMaterial& material) const;

    /// `traits` are added to the material's. `view` has the inputs of setMarkView().
    void add(const MarkCode& code, const MarkMaterial& material, std::uint32_t traits, const MarkSelection& selection,
             const Inputs& view);

    /// Call after the last add(). Ribbons are drawn first, and then the other marks in the order of their births.
    void finish();

    /// The state that it must be drawn in, once it is finished.
    const osg::StateSet& stateSet() const { return *_state->stateSet; }

    bool isDepthEmpty = false;
    bool takesDepthAgain = false; ///< Whether a copy of the depth from before it may lack what it lies on.
    bool outdatesDepth = false;   ///< Whether more of the opaque scene is drawn after it.

private:
    void sortBillboards();
    void report(const std::string& cause);
    void submit(osg::RenderInfo& renderInfo);
    void draw(osg::RenderInfo& renderInfo) override;

    std::string _lastFault;
    SpriteStyle _style;
    const SpriteState* _state = nullptr;
    std::vector<osg::ref_ptr<const osg::Texture>> _images;
    std::vector<osg::Vec4f> _texels; ///< Only the first `_texelCount` are in use, so that growing it clears nothing.
    std::size_t _texelCount = 0;
    std::vector<std::uint32_t> _order;

    /// The keys that billboards are sorted by, with their records.
    std::vector<std::pair<std::int64_t, std::uint32_t>> _billboards, _merged;
};

} // namespace osgParticleLesson
