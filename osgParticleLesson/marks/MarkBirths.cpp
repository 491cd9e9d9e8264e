#include "marks/MarkBirths.h"

#include "cpu/Interpreter.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {
namespace {

/// A mark's extent is taken at these shares of its life.
constexpr std::array<float, 8> sampledShares{0.0F, 0.01F, 0.05F, 0.15F, 0.3F, 0.5F, 0.75F, 0.999F};

/// The births of one emitter in one step, which are run some at a time.
class BirthBatch {
public:
    BirthBatch(const Timeline& timeline, MarkList& list, const Code& code, std::uint32_t origin)
        : _timeline(timeline), _list(list), _layout(list.code().emitter.layout), _interpreter(code), _origin(origin) {}

    /// Starts a birth, whose other attributes give() may then set.
    void start(std::uint64_t id, float age, const SpawnFrame* spawn) {
        if (_count == mostAtOnce) run();
        ++_count;
        const std::array<float, 3> words{age, floatOf(static_cast<std::uint32_t>(id)),
                                         floatOf(static_cast<std::uint32_t>(id >> 32U))};
        give(attribute::Age, words.data(), 3);
        if (!_list.compiled()->variant.spawns) return;
        static const SpawnFrame own;
        give(attribute::Velocity, (spawn ? *spawn : own).velocity.ptr(), 3);
        give(attribute::FirstOwn, (spawn ? *spawn : own).words.data(), spawned::Count);
    }

    void give(int firstAttribute, const float* values, int width) {
        for (int part = 0; part < width; ++part)
            if (const Layout::Attribute& target = _layout.attributes[firstAttribute + part]; !target.constant)
                _interpreter.column(target.column)[_count - 1] = values[part];
    }

    void finish() {
        if (_count > 0) run();
        _list.settle();
    }

private:
    static constexpr std::uint32_t mostAtOnce = launchLanes / sampledShares.size();

    float attributeOf(int index, std::uint32_t lane) const {
        const Layout::Attribute& each = _layout.attributes[index];
        return each.constant ? *each.constant : _interpreter.column(each.column)[lane];
    }

    float wordOfRow(std::size_t word, std::uint32_t lane) const {
        const MarkCode& code = _list.code();
        if (word < code.columns.size()) return _interpreter.column(code.columns[word])[lane];
        const int number = code.inputs[word - code.columns.size()];
        const float value = floatOf(_timeline.inputs().words()[number]);
        return number == input::Time ? value - attributeOf(attribute::Age, lane) * static_cast<float>(step()) : value;
    }

    double step() const { return _list.compiled()->step; }
    void run();

    const Timeline& _timeline;
    MarkList& _list;
    const Layout& _layout;
    Interpreter _interpreter;
    std::uint32_t _origin;
    std::uint32_t _count = 0;
};

void BirthBatch::run() {
    constexpr auto samples = static_cast<std::uint32_t>(sampledShares.size());
    const std::uint32_t count = std::exchange(_count, 0);
    lanes::Segment segment{nullptr, 0, 0, 0, count, &_timeline.inputs(), 0, 0};
    _interpreter.run({&segment, 1});

    const MarkCode& code = _list.code();
    Interpreter extents(code.extent, Interpreter::Nesting::Inner);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
        const auto lifeInSteps = static_cast<float>(attributeOf(attribute::Life, lane) / step());
        for (std::uint32_t sample = 0; sample < samples; ++sample)
            extents.column(MarkCode::ageColumn)[samples * lane + sample] = sampledShares.at(sample) * lifeInSteps;
        for (const int column : code.extent.reads)
            if (column != MarkCode::ageColumn)
                std::fill_n(extents.column(column) + std::size_t{samples} * lane, samples, wordOfRow(column - 1, lane));
    }
    segment.count *= samples;
    extents.run({&segment, 1});

    for (std::uint32_t lane = 0; lane < count; ++lane) {
        const auto centerAt = [&](std::uint32_t index) {
            return osg::Vec3f(extents.extra(0)[index], extents.extra(1)[index], extents.extra(2)[index]);
        };
        const osg::Vec3f first = centerAt(samples * lane);
        float radius = 0.0F;
        for (std::uint32_t index = samples * lane; index < samples * (lane + 1); ++index)
            radius = std::max(radius, (centerAt(index) - first).length() + extents.extra(3)[index]);
        const osg::Vec3d anchor(attributeOf(attribute::Anchor, lane), attributeOf(attribute::Anchor + 1, lane),
                                attributeOf(attribute::Anchor + 2, lane));

        // A curve may peak between the samples.
        constexpr float margin = 1.2F;

        // One that is born at the step's very start must not show in a replay of the frame before.
        const double sinceStart = std::max(-attributeOf(attribute::Age, lane) * step(), 4.0 * Mark::rounding);
        Mark mark{_timeline.timeOf(_timeline.step() - 1) + sinceStart, _timeline.step(), anchor + osg::Vec3d(first),
                  margin * radius, attributeOf(attribute::Life, lane)};
        mark.origin = _origin;
        if (!(mark.position.length2() + radius < 1e30 && mark.life > 0.0F)) continue;
        float* const row = _list.add(mark);
        for (std::size_t word = 0; word < code.rowSize(); ++word) row[word] = wordOfRow(word, lane);
    }
}

} // namespace

MarkList& listFor(std::vector<MarkList>& lists, const std::shared_ptr<const CompiledEffect>& compiled,
                  std::size_t emitter) {
    for (MarkList& list : lists)
        if (list.compiled() == compiled && list.emitter() == emitter) return list;
    return lists.emplace_back(compiled, emitter);
}

void MarkBirths::add(const Timeline& timeline, std::size_t emitter, Span<const Births> births) {
    if (std::all_of(births.begin(), births.end(), [](const Births& each) { return each.count == 0; })) return;
    MarkList& list = listFor(*lists, timeline.compiled(), emitter);
    BirthBatch batch(timeline, list, list.code().birth, origin);
    std::uint64_t room = list.code().emitter.marking->room;
    for (const Births& each : births)
        for (std::uint32_t index = 0; index < each.count && room > 0; ++index, --room)
            batch.start(each.firstId + std::uint64_t{index} * each.idStep, each.ageOf(index), each.spawn.get());
    batch.finish();
    hasAdded = true;
}

void MarkBirths::add(const Timeline& timeline, std::size_t emitter, Span<const ChildBirth> children) {
    MarkList& list = listFor(*lists, timeline.compiled(), emitter);
    BirthBatch batch(timeline, list, list.code().childBirth, origin);
    for (const ChildBirth& each : children) {
        batch.start(each.id, each.age, each.spawn.get());
        batch.give(attribute::Position, each.position.ptr(), 3);
        batch.give(attribute::Velocity, each.velocity.ptr(), 3);
        batch.give(attribute::Anchor, each.anchor.ptr(), 3);
        batch.give(attribute::Color, each.color.ptr(), 4);
        const Layout& layout = list.code().emitter.layout;
        if (layout.surfaceNormal) batch.give(*layout.surfaceNormal, each.normal.ptr(), 3);
        batch.give(layout.firstInherited, each.inherited.data(), layout.inheritedCount);
    }
    batch.finish();
    hasAdded = true;
}

} // namespace osgParticleLesson
