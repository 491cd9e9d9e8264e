#include "cpu/Supply.h"

namespace osgParticleLesson {
namespace {

/// Times that differ by less are the same.
constexpr double suppliedRounding = 1e-6;

double shareAt(const SuppliedSeries& series, double time) {
    if (series.earlier.set == series.later.set) return 1.0;
    const double first = series.earlier.time.value_or(0.0);
    const double last = series.later.time.value_or(0.0);
    if (time <= first + suppliedRounding) return 0.0;
    return time >= last - suppliedRounding ? 1.0 : (time - first) / (last - first);
}

std::shared_ptr<const SuppliedSet> setAt(const SuppliedSeries& series, double share,
                                         const SuppliedSet::Target& target) {
    if (share > 0.0 && share < 1.0)
        return SuppliedSet::between(target, *series.earlier.set, *series.later.set, series.pairs, share,
                                    series.later.time.value_or(0.0) - series.earlier.time.value_or(0.0));
    const std::shared_ptr<const SuppliedSet>& set = share > 0.0 ? series.later.set : series.earlier.set;
    const bool fits = set->compiled == target.compiled && set->placement == target.placement;
    return fits ? set : SuppliedSet::moved(target, *set);
}

} // namespace

SuppliedSeries::SuppliedSeries(const SuppliedSeries* last, Entry given,
                               std::shared_ptr<SuppliedSet::Recycler> ownRecycler)
    : earlier(given), later(std::move(given)), recycler(std::move(ownRecycler)) {
    if (!last || !later.time || !last->later.time) return;

    // A set for the time of the last one replaces that.
    const double time = *later.time;
    const auto isOtherTime = [&](const Entry& each) {
        return std::abs(each.time.value_or(0.0) - time) > suppliedRounding;
    };
    const Entry& newest = last->isLaterNewest ? last->later : last->earlier;
    const Entry& kept = isOtherTime(newest) ? newest : last->isLaterNewest ? last->earlier : last->later;
    if (!isOtherTime(kept)) return;
    isLaterNewest = kept.time < time;
    (isLaterNewest ? earlier : later) = kept;
    pairs = SuppliedSet::pair(*earlier.set, *later.set);
}

void Supply::give(const CompiledEffect& compiled, const Supplies& supplies) {
    for (const auto& [name, series] : supplies) {
        const std::optional<std::size_t> index = findEmitter(compiled, name);
        if (index && compiled.emitters[*index].isSupplied && std::exchange(_emitters[*index].series, series) != series)
            _emitters[*index].share.reset();
    }
}

void Supply::show(const Timeline& timeline) {
    const CompiledEffect& compiled = *timeline.compiled();
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Shown& shown = _emitters[index];
        if (!shown.series) continue;
        const double share = shareAt(*shown.series, timeline.time());
        if (shown.share != share || !shown.set || shown.set->placement != timeline.nodeToWorld()) {
            shown.set =
                setAt(*shown.series, share,
                      {timeline.compiled(), index, timeline.nodeToWorld(), timeline.inputs(), shown.series->recycler});
            shown.share = share;
        }
        const ParameterValues& values = timeline.parameters();
        if (shown.set)
            shown.reach = findReach(compiled, compiled.emitters[index], {values.begin(), values.end()}, values,
                                    {never, never, shown.set->largest});
    }
}

void Supply::attach(const Timeline& timeline, const std::shared_ptr<const void>& pools, Frame& frame) {
    show(timeline);
    std::vector<std::shared_ptr<const void>> held{pools};
    osg::BoundingBoxd box;
    for (const Shown& shown : _emitters) {
        held.push_back(shown.set);
        if (shown.set) box.expandBy(shown.set->box);
    }
    frame.storage = std::make_shared<const decltype(held)>(std::move(held));

    // Light and lines of sight measure from the anchor in floats.
    constexpr double farFromAnchor = 4096.0;
    if (!box.valid() || (box.center() - frame.inputs.anchor()).length() < farFromAnchor) return;
    frame.inputs.moveAnchorNear(box.center());
    frame.inputs.setAxes(input::UprightInWorld, uprightAt(timeline.globe(), box.center()));
}

bool Supply::lacks(double time) const {
    return std::any_of(_emitters.begin(), _emitters.end(), [&](const Shown& each) {
        return each.series && (time < each.series->earlier.time.value_or(time) - suppliedRounding ||
                               time > each.series->later.time.value_or(time) + suppliedRounding);
    });
}

} // namespace osgParticleLesson
