#include "model/SpriteKinds.h"

#include "base/Text.h"

namespace osgParticleLesson {

const std::vector<SpriteKind>& spriteKinds() {
    static const std::vector<SpriteKind> kinds{{"glow"},
                                               {"disc"},
                                               {"star"},
                                               {"circle"},
                                               {"square"},
                                               {"flake"},
                                               {"tile"},
                                               {"smoke", 8, true},
                                               {"flame", 16},
                                               {"fireball", 4},
                                               {"streak"},
                                               {"ring"},
                                               {"band"},
                                               {"clump", 4},
                                               {"billow", 32, true, true},
                                               {"wisp", 32, true, true},
                                               {"blaze", 32, false, true},
                                               {"flamelet", 32},
                                               {"spray", 8, true},
                                               {"spark"},
                                               {"foam", 4},
                                               {"scorch", 4},
                                               {"crater", 4},
                                               {"rays", 4},
                                               {"ejecta", 8, true},
                                               {"sheet", 8, true},
                                               {"drops", 8, true},
                                               {"fibres", 4},
                                               {"crest"},
                                               {"comet"}};
    return kinds;
}

const SpriteKind& spriteKindOf(const EmitterConfig& emitter) {
    static const SpriteKind plain;
    return emitter.get("texture").text.empty() ? spriteKinds()[indexOfName(spriteKinds(), emitter.get("sprite").text)]
                                               : plain;
}

} // namespace osgParticleLesson
