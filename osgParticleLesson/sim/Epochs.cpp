#include "sim/Epochs.h"

#include <algorithm>

namespace osgParticleLesson {

Epochs::Reader::Reader(Epochs& epochs, Number epoch) : _epochs(epochs), _epoch(epoch) {
    const std::lock_guard lock(epochs._mutex);
    _isValid = !epochs.hasExpired(epoch);
    if (_isValid) epochs._beingRead.push_back(epoch);
    if (!_isValid || std::this_thread::get_id() != epochs._updateThread) epochs.expectDrawThread();
}

Epochs::Reader::~Reader() {
    if (!_isValid) return;
    const std::lock_guard lock(_epochs._mutex);
    _epochs._beingRead.erase(std::find(_epochs._beingRead.begin(), _epochs._beingRead.end(), _epoch));
}

void Epochs::begin(const void* viewer) {
    const std::lock_guard lock(_mutex);
    _updateThread = std::this_thread::get_id();
    Number oldest = ++_current;
    for (auto each = _viewers.begin(); each != _viewers.end() && _hasDrawThread; ++each)
        if (*each && std::find(_viewers.begin(), each, *each) == each)
            oldest = _current - 1 - (each - _viewers.begin());
    for (const Number epoch : _beingRead) oldest = std::min(oldest, epoch);
    _oldest = std::max(_oldest.load(), oldest);
    std::rotate(_viewers.rbegin(), _viewers.rbegin() + 1, _viewers.rend());
    _viewers[0] = viewer;
}

} // namespace osgParticleLesson
