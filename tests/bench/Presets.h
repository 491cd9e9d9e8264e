#pragma once

namespace bench {

/// These print rows of the benchmark's table.

/// What each preset costs, seen from its preferred view.
void measurePresets();
void measureSeeking();

} // namespace bench
