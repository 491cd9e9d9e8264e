#pragma once

#include "render/DrawOptions.h"
#include "render/ViewItem.h"

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// The style and the images that the sprite records of one draw call share.
struct SpriteBatch {
    /// Takes in a material's features and image, and gives the number of the sampler for that. False if the material
    /// needs other depth settings or maps, or there is no room for its image.
    bool admit(const Material& material, unsigned int& sampler);

    SpriteStyle style;
    const Material* first = nullptr; ///< The first material admitted, whose maps all the others share.
    std::array<const osg::Texture*, mostImagesPerDraw> images{};
};

/// Each of these draws what has been gathered with one call, in the state that is applied. It returns what the host's
/// state has kept it from doing, if anything.
std::optional<Diagnostic> submitArray(osg::RenderInfo& renderInfo, const ViewItem& item, const View& view,
                                      const Run& run, const DrawOptions& options);

/// `weather` is null unless the sprites are weather, which then has that look.
std::optional<Diagnostic> submitSprites(osg::RenderInfo& renderInfo, const SpriteBatch& batch,
                                        const SpriteState& applied, const Run& run, const DrawOptions& options,
                                        const View* weather, const Look& look);

} // namespace osgParticleLesson
