#include "render/SpriteStyle.h"

#include "render/ParticleState.h"
#include "render/shaders/ShaderText.h"

#include <mutex>
#include <tuple>

namespace osgParticleLesson {

SpriteStyle SpriteStyle::superset() const {
    constexpr unsigned int anySprite =
        BlendedCells | Relief | Softness | Alignment | Lighting | Volume | Glare | Erosion;
    constexpr unsigned int anyRibbon = Ribbons | Tubes;
    SpriteStyle all = *this;
    if ((features & Veil) != 0) return all;
    if ((features & Marks) != 0) all.features |= BlendedCells;
    else if ((features & anyRibbon) != 0) all.features |= anyRibbon | anySprite;
    else if ((features & anySprite) != 0) all.features |= anySprite;
    if (images + ((features & BuiltInSprites) != 0 ? 1 : 0) > 1) {
        all.features |= BuiltInSprites;
        all.images = mostImagesPerDraw;
    }
    return all;
}

const SpriteState& SpriteState::of(const SpriteStyle& style) {
    const SpriteStyle rounded = style.superset();
    static std::mutex mutex;
    static auto* const states = new std::map<decltype(style.key()), SpriteState>;
    const std::lock_guard lock(mutex);
    SpriteState& state = (*states)[rounded.key()];
    if (state.stateSet) return state;
    state.shaders = (style.features & SpriteStyle::Veil) != 0    ? makeVeilShaders(rounded)
                    : (style.features & SpriteStyle::Marks) != 0 ? makeMarkShaders(rounded)
                                                                 : makeSpriteShaders(rounded);
    state.style = rounded;
    state.stateSet = makeParticleState(style.depth);
    return state;
}

} // namespace osgParticleLesson
