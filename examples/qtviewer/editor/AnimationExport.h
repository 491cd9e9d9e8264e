#pragma once

#include "editor/stage/Stage.h"

namespace editor {

/// Asks for a stretch of time and a file, and writes the stage's picture there as an animation. `span` is the seconds
/// to suggest.
void exportAnimation(Stage& stage, double span);

} // namespace editor
