#include "model/SpriteKinds.h"

#include "base/Text.h"

namespace osgParticleLesson {

const std::vector<SpriteKind>& spriteKinds() {
    static const std::vector<SpriteKind> kinds{{"glow", 1, false, 0.6},
                                               {"disc", 1, false, 0.6},
                                               {"star"},
                                               {"circle"},
                                               {"square"},
                                               {"flake"},
                                               {"tile"},
                                               {"smoke", 8, true, 0.6},
                                               {"flame", 16},
                                               {"fireball", 4},
                                               {"streak"},
                                               {"ring"},
                                               {"band"},
                                               {"clump", 4},
                                               {"billow", 32, true, 0.75, true},
                                               {"wisp", 32, true, 0.5, true},
                                               {"blaze", 32, false, 0.8, true},
                                               {"flamelet", 32, false, 0.6},
                                               {"spray", 8, true, 0.5},
                                               {"spark"},
                                               {"foam", 4},
                                               {"scorch", 4},
                                               {"crater", 4},
                                               {"rays", 4},
                                               {"ejecta", 8, true, 0.7},
                                               {"sheet", 8, true, 0.5},
                                               {"drops", 8, true, 0.5},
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
