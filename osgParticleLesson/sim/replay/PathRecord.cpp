#include "sim/replay/PathRecord.h"

#include <limits>

namespace osgParticleLesson {

bool PathRecord::Key::has(const osg::Matrixd& placement) const {
    for (int index = 11; index >= 0; --index)
        if (numbers[index] != placement(index / 3, index % 3)) return false;
    return true;
}

void PathRecord::Key::set(std::int64_t newOrder, const osg::Matrixd& placement) {
    order = newOrder;
    for (int index = 0; index < 12; ++index) numbers[index] = placement(index / 3, index % 3);
}

osg::Matrixd PathRecord::Key::matrix() const {
    osg::Matrixd placement;
    for (int index = 0; index < 12; ++index) placement(index / 3, index % 3) = numbers[index];
    return placement;
}

void PathRecord::start(const osg::Matrixd& placement) {
    _keys = {};
    _last.set(-1, placement);
    _keys.append() = _last;
}

void PathRecord::add(std::int64_t step, const osg::Matrixd& start, const osg::Matrixd& end, std::size_t expected) {
    if (!_last.has(start)) {
        _last.set(2 * step, start);
        _keys.append() = _last;
    }
    if (_last.has(end)) return;

    // Many nodes move only once, so room is reserved only when the moves go on.
    if (_keys.size() == 3) _keys.reserve(expected);
    _last.set(2 * step + 1, end);
    _keys.append() = _last;
}

osg::Matrixd PathRecord::endOf(std::int64_t step) const {
    return _keys[std::max<std::size_t>(countUpTo(2 * step + 1), 1) - 1].matrix();
}

std::optional<osg::Matrixd> PathRecord::jumpBefore(std::int64_t step) const {
    const std::size_t count = countUpTo(2 * step);
    return count > 0 && _keys[count - 1].order == 2 * step ? std::optional(_keys[count - 1].matrix()) : std::nullopt;
}

std::int64_t PathRecord::nextMoveAfter(std::int64_t step) const {
    const std::size_t next = std::max<std::size_t>(countUpTo(2 * step + 1), 1);
    return next < _keys.size() ? _keys[next].order / 2 : std::numeric_limits<std::int64_t>::max();
}

void PathRecord::forgetAfter(std::int64_t step) {
    _keys.truncate(std::max<std::size_t>(countUpTo(2 * step + 1), 1));
    if (!_keys.empty()) _last = _keys.back();
}

std::int64_t PathRecord::forgetBefore(std::int64_t step) {
    const std::size_t before = _keys.size();
    while (_keys.size() > 1 && _keys[1].order < 2 * step) _keys.popFront();
    if (_keys.size() == 1 && before > 1) {
        _keys = {};
        _keys.append() = _last;
    }
    return _keys.size() < before ? _keys[0].order / 2 : -1;
}

} // namespace osgParticleLesson
