#pragma once

#include "editor/stage/Stage.h"

namespace editor {

/// Asks for a time range and a file, and writes the stage's picture there as an animation. `span` is the length to
/// suggest, in seconds.
void exportAnimation(Stage& stage, double span);

} // namespace editor
