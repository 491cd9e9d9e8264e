#pragma once

#include "sim/replay/Record.h"

/// A host that plays an exercise again often gives its commands again. These remove the commands that the record
/// has already, in time that follows their number. A recorded event is repeated at most once in each `pass`.
namespace osgParticleLesson {

/// For commands with no time, which have come with an advance over the times from `from` to `to`. They may be a frame
/// early or late, and a spawn may be a metre off. Returns the recorded time of the last event that was repeated, if
/// any.
std::optional<double> dropRepeats(std::vector<Command>& given, Record& record, double from, double to,
                                  std::uint32_t pass);

/// For the events alone, just after the record's end, which is at `time`.
void dropRepeatedEvents(std::vector<Command>& given, Record& record, double time, std::uint32_t pass);

/// For commands that were supplied with a time, which must be in the order of their times.
void dropSuppliedRepeats(std::vector<Command>& supplied, Record& record, std::uint32_t pass);

} // namespace osgParticleLesson
