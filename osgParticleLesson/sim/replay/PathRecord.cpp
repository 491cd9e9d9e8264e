#include "sim/replay/PathRecord.h"

#include "kernel/Transforms.h"

namespace osgParticleLesson {
namespace {

/// A step is found by decoding its run from the start.
constexpr std::int64_t longestRun = 64;

/// A rest of up to this many steps takes less room within a run than a new run would.
constexpr std::int64_t longestRestInRun = 8;

} // namespace

void PathRecord::start(const osg::Matrixd& placement) {
    _first = placement;
    _moves.reset();
}

PathRecord::Moves& PathRecord::moves() {
    if (!_moves) _moves = std::make_unique<Moves>();
    return *_moves;
}

void PathRecord::addRun(Run run) {
    Moves& all = moves();
    if (!all.runs.empty()) all.runs.back() = all.last;
    run.position = all.bits.end();
    all.runs.append() = all.last = run;
    all.isOpen = run.kind == Run::Kind::Moves;
}

void PathRecord::addJump(std::int64_t step, const osg::Matrixd& placement) {
    forgetAfter(step - 1);
    addRun({step, 0, 0, {}, Run::Kind::Jump});
    PlacementCoder::writeExact(placement, _moves->bits);
}

void PathRecord::addMove(std::int64_t step, const osg::Matrixd& end, bool hasFineAxes, std::size_t expected) {
    Moves& all = moves();
    const PlacementCoder::Grid grid = PlacementCoder::Grid::suiting(end, hasFineAxes);
    const bool follows = all.isOpen && grid == all.last.grid && step - all.last.end() <= longestRestInRun;
    if (follows && step - all.last.first < longestRun) {
        for (; all.last.end() < step; ++all.last.count) all.writer.write(all.writer.placement(), all.bits);
    } else {
        addRun({step, 0, 0, grid, Run::Kind::Moves});
        all.writer.start(grid);
    }
    const std::uint64_t position = all.bits.end();
    all.writer.write(end, all.bits);

    // Many nodes move only once, so room is reserved only when the moves go on.
    constexpr std::int64_t lastingMoves = 12;
    if (++all.last.count != lastingMoves || all.runs.capacity() >= expected / longestRun) return;
    all.bits.reserve(((all.bits.end() - position) * 5 / 4 + (position - all.last.position) / longestRun) * expected);
    all.runs.reserve(expected / longestRun + 4);
}

void PathRecord::addLine(std::int64_t first, std::int64_t count, const osg::Matrixd& start, const osg::Matrixd& end) {
    addRun({first, count, 0, {}, Run::Kind::Line});
    _moves->bits.write(static_cast<std::uint64_t>(count), 64);
    PlacementCoder::writeExact(start, _moves->bits);
    PlacementCoder::writeExact(end, _moves->bits);
}

/// The number of runs that begin by that step.
std::size_t PathRecord::countUpTo(std::int64_t step) const {
    if (!_moves || _moves->runs.empty()) return 0;
    if (step >= _moves->last.first) return _moves->runs.size();
    return _moves->runs.countWhile([&](const Run& each) { return each.first <= step; });
}

osg::Matrixd PathRecord::endIn(const Run& run, std::int64_t step) const {
    Moves& all = *_moves;
    std::uint64_t position = run.position;
    if (run.kind == Run::Kind::Jump) return PlacementCoder::readExact(all.bits, position);
    const std::int64_t count = std::min(step + 1, run.end()) - run.first;
    if (run.kind == Run::Kind::Line) {
        const auto whole = static_cast<double>(all.bits.read(position, 64));
        const osg::Matrixd start = PlacementCoder::readExact(all.bits, position);
        return between(start, PlacementCoder::readExact(all.bits, position), static_cast<double>(count) / whole);
    }
    if (all.isOpen && &run == &all.last && count >= run.count - 1) return all.writer.placement(count < run.count);
    if (all.readerRun != run.position || all.reader.count() > count + 1) {
        all.reader.start(run.grid);
        all.readerRun = all.readerPosition = run.position;
    }
    while (all.reader.count() < count) all.reader.read(all.bits, all.readerPosition);
    return all.reader.placement(all.reader.count() > count);
}

osg::Matrixd PathRecord::endOf(std::int64_t step) const {
    if (const std::size_t count = countUpTo(step); count > 0)
        return endIn(count == _moves->runs.size() ? _moves->last : _moves->runs[count - 1], step);
    if (step >= knownFrom() || !_moves) return _first;
    osg::Matrixd placement = _moves->lead.value_or(_first);
    const double from = _moves->lead ? _moves->leadStep : static_cast<double>(knownFrom());
    placement.setTrans(placement.getTrans() + _moves->velocity * (static_cast<double>(step) - from));
    return placement;
}

std::optional<osg::Matrixd> PathRecord::jumpBefore(std::int64_t step) const {
    if (_moves && _moves->lead && step == knownFrom()) return _first;
    if (!_moves || step > _moves->last.first) return std::nullopt;
    for (std::size_t count = countUpTo(step); count > 0 && _moves->runs[count - 1].first == step; --count)
        if (_moves->runs[count - 1].kind == Run::Kind::Jump) return endIn(_moves->runs[count - 1], step);
    return std::nullopt;
}

std::int64_t PathRecord::nextMoveAfter(std::int64_t step) const {
    if (!_moves) return noStep;
    if (step < knownFrom()) return step + 1;
    const std::size_t count = countUpTo(step);
    if (count == _moves->runs.size()) return count > 0 && _moves->last.end() > step + 1 ? step + 1 : noStep;
    return count > 0 && _moves->runs[count - 1].end() > step + 1 ? step + 1 : _moves->runs[count].first;
}

void PathRecord::forgetAfter(std::int64_t step) {
    if (nextMoveAfter(step) == noStep) return;
    Moves& all = *_moves;
    if (step < all.knownFrom) {
        const osg::Vec3d velocity = all.velocity;
        start(endOf(step));
        return startAt(step, velocity);
    }
    const std::size_t count = countUpTo(step);
    if (count < all.runs.size()) {
        all.bits.forgetFrom(all.runs[count].position);
        all.last = count > 0 ? all.runs[count - 1] : Run();
        all.runs.truncate(count);
    }
    all.last.count = std::min(all.last.count, step + 1 - all.last.first);
    all.isOpen = false;
    all.readerRun = ~std::uint64_t{0};
}

void PathRecord::forgetBefore(std::int64_t step) {
    if (!_moves) return;
    Moves& all = *_moves;
    std::size_t count = countUpTo(step);
    const auto runAt = [&](std::size_t index) { return index + 1 == all.runs.size() ? all.last : all.runs[index]; };
    if (count > 0 && runAt(count - 1).end() > step + 1) --count;
    if (count == 0) return;
    const Run newest = runAt(count - 1);
    const std::int64_t known = newest.first + std::max<std::int64_t>(newest.count, 1) - 1;
    const osg::Vec3d before = endIn(newest, known - (newest.count > 1 ? 1 : 0)).getTrans();
    const osg::Matrixd placement = endIn(newest, known);

    // Emitters that have come to rest give their room back.
    if (count == all.runs.size()) _moves.reset();
    for (; _moves && count > 0; --count) all.runs.popFront();
    if (_moves) all.bits.forgetBefore(all.runs[0].position);
    _first = placement;
    startAt(known, placement.getTrans() - before);
}

osg::Vec3d PathRecord::oldestVelocity() const {
    if (knownFrom() >= 0) return _moves->velocity;
    const std::int64_t first = nextMoveAfter(-1);
    return first == noStep ? osg::Vec3d() : endOf(first + 1).getTrans() - endOf(first).getTrans();
}

void PathRecord::startAt(std::int64_t step, const osg::Vec3d& velocity) {
    moves().knownFrom = step;
    _moves->velocity = velocity;
    _moves->lead.reset();
}

void PathRecord::leadThrough(double step, const osg::Matrixd& placement) {
    moves().leadStep = step;
    _moves->lead = placement;
}

} // namespace osgParticleLesson
