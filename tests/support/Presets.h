#pragma once

#include <string>
#include <vector>

namespace tests {

/// The names of the presets in data/effects/.
inline const std::vector<std::string> presetNames{
    "fire",        "smoke",       "explosion",  "sparks",     "fireworks",   "contrail",  "exhaust",
    "dust",        "rain",        "snowfall",   "missile",    "muzzleflash", "tracer",    "impactearth",
    "impactmetal", "impactwater", "rotorwash",  "bowspray",   "signalsmoke", "flares",    "tailpipe",
    "wheeldust",   "windstreaks", "smoketrail", "wingvortex", "airburst",    "lightning", "tyresmoke",
    "roadspray",   "shipwake",    "hose",       "steam",      "poolfire",    "wildfire"};

} // namespace tests
