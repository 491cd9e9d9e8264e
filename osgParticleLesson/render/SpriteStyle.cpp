#include "render/SpriteStyle.h"

#include "render/ParticleState.h"
#include "render/shaders/ShaderText.h"

#include <mutex>
#include <tuple>

namespace osgParticleLesson {

const SpriteState& SpriteState::of(const SpriteStyle& style) {
    // Few numbers of samplers make few shaders to compile as effects come into view.
    SpriteStyle rounded = style;
    while ((rounded.images & (rounded.images - 1)) != 0) ++rounded.images;

    static std::mutex mutex;
    static auto* const states = new std::map<std::tuple<unsigned int, unsigned int, unsigned int>, SpriteState>;
    const std::lock_guard lock(mutex);
    SpriteState& state = (*states)[{style.depth.bits(), style.features, rounded.images}];
    if (state.stateSet) return state;
    state.shaders = (style.features & SpriteStyle::Veil) != 0    ? makeVeilShaders(rounded)
                    : (style.features & SpriteStyle::Marks) != 0 ? makeMarkShaders(rounded)
                                                                 : makeSpriteShaders(rounded);
    state.samplers = rounded.images;
    state.stateSet = makeParticleState(state.shaders->plain(), style.depth);
    return state;
}

} // namespace osgParticleLesson
