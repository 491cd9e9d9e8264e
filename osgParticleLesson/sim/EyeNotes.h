#pragma once

#include "collision/HeightMap.h"

#include <algorithm>
#include <mutex>

namespace osgParticleLesson {

/// What cull has found out about one camera's eye, for the draw.
struct EyeNote {
    osg::Vec3d place; ///< In the world.
    osg::Vec3d velocity;
    std::shared_ptr<const HeightMap> scenery; ///< Null if the host has named none.
    unsigned int frameNumber = 0;
};

/// The EyeNotes of the last two frames. Any thread may use it.
class EyeNotes {
public:
    void add(const EyeNote& note) {
        const std::lock_guard lock(_mutex);
        const auto isOld = [&](const EyeNote& each) { return note.frameNumber - each.frameNumber > 1; };
        _notes.erase(std::remove_if(_notes.begin(), _notes.end(), isOld), _notes.end());
        _notes.push_back(note);
    }

    /// The note nearest to `eye`, and the newest of equally near ones. A draw can identify its camera only by its
    /// position.
    EyeNote find(const osg::Vec3d& eye) const {
        const std::lock_guard lock(_mutex);
        const auto isNearer = [&](const EyeNote& one, const EyeNote& other) {
            return (one.place - eye).length2() < (other.place - eye).length2();
        };
        return _notes.empty() ? EyeNote() : *std::min_element(_notes.rbegin(), _notes.rend(), isNearer);
    }

private:
    mutable std::mutex _mutex;
    std::vector<EyeNote> _notes;
};

} // namespace osgParticleLesson
