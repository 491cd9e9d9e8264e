#pragma once

#include "makesprites/Volume.h"

#include <string>

namespace sprites {

/// One built-in sprite. osgParticleLesson/model/SpriteKinds.cpp lists the same names and numbers of cells.
struct Sheet {
    std::string name;
    int cells;
    std::function<Picture(int cell)> draw;
};

/// Writes NAME.zst, as osgParticleLesson/textures/Sprites.cpp reads it. Returns false if it cannot.
bool writeSheet(const Sheet& sheet, const std::string& folder);

} // namespace sprites
