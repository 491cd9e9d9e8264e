#pragma once

#include <string>
#include <vector>

namespace bench {

/// Each of these prints rows of the benchmark's table.

/// `times` are ours and the peer's, in milliseconds.
void printRatio(const std::string& measure, const char* peer, const std::vector<double>& times, const char* target);
/// The same, where ours is expected to be the larger.
void printCost(const std::string& measure, const char* peer, const std::vector<double>& times, const char* target);

/// Starts a Markdown table with those headings, unless it is the one that is being printed.
void useTable(const std::vector<std::string>& headings);

// Scenes.cpp
/// The rows that follow save their pictures in that folder. It is empty for none.
void setPictureFolder(const std::string& folder);
void measureHeadline();
void measureAirways();
void measureYards();
void measureFields();

// Growth.cpp
void measureGrowth();
void compareWholeYards();

// Sceneries.cpp
void measureScenery();

// Replays.cpp
void measureReplays();

// Marks.cpp
void measureMarks();

// Air.cpp
void measureWinds();
void measureSupply();
void measureSightings();

// Formulas.cpp
void measureFormulas();

// Costs.cpp
void compareCrowdOfFountains();
void compareAt100k();
void compareAt1m();
void compareSorting();
void compareWithFusedLoop();
void compareConverted();
void compareTerrains();

// Frames.cpp
void compareFrames();

// Gpu.cpp
void measureGpu();

// Drivers.cpp
void measureStreamCopy();
void measureGpuCrowds();

// FirstUse.cpp
void measureFirstUse();

/// Prints the milliseconds that the first node of a preset takes in this process.
void timeFirstNode(const std::string& preset);

// Upkeep.cpp
void compareCreation();
void measureReloading();
void measureLoading();
void measureIdling();
void measureScaling();
void measureMemory();

// Simulators.cpp
void measureLinesOfSight();
void measureImpacts();
void measureReducedResolution();
void measureLighting();

// Presets.cpp
void measurePresets();
void measureSeeking();

} // namespace bench
