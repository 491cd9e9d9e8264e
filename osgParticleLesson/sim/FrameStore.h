#pragma once

#include "sim/DrawReports.h"
#include "sim/Epochs.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// Recycles the frames of one world, and keeps those that draws may still read. Views share it, so it may outlive the
/// world. Any thread may use it.
class FrameStore {
public:
    /// Starts an epoch; see Epochs::begin().
    void beginEpoch(const void* viewer);

    /// Whether no draw can read any frame that has been published so far.
    bool isUnread() const { return epochs->hasExpired(epochs->lastCulled()); }

    /// Takes a published frame, or null, and returns one to fill. That is the same one if no draw can read it.
    std::unique_ptr<Frame> exchange(std::unique_ptr<Frame> published);

    /// Takes a published frame that nothing replaces.
    void retire(std::unique_ptr<Frame> published);

    const std::shared_ptr<Epochs> epochs = std::make_shared<Epochs>();
    DrawReports reports;

private:
    std::mutex _mutex;
    std::vector<std::pair<Epochs::Number, std::unique_ptr<Frame>>> _retired;
    std::vector<std::unique_ptr<Frame>> _spare;
};

} // namespace osgParticleLesson
