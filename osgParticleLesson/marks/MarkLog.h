#pragma once

#include "marks/MarkBirths.h"
#include "marks/MarkStore.h"
#include "sim/replay/Player.h"

namespace osgParticleLesson {

/// Keeps one instance's marks in step with its record. The shown timeline gives those of each new step. Going back
/// needs nothing, since a mark shows by its time of birth. The steps that a seek has passed over, or that a late
/// command has changed, are played by a playhead of its own, whose marks then replace those of the same steps.
class MarkLog final : public MarkKeeper {
public:
    /// It is the player's keeper until it is destroyed. Its marks then stay in the store.
    explicit MarkLog(Player& player);
    MarkLog(const MarkLog&) = delete;
    MarkLog& operator=(const MarkLog&) = delete;
    ~MarkLog() override;

    const std::shared_ptr<MarkStore>& store() const { return _store; }

    /// From another store, its marks so far stay behind.
    void join(std::shared_ptr<MarkStore> store);
    void setLayer(std::shared_ptr<const MarkLayer> layer) { _source->layer = std::move(layer); }

    void setBudgetOwner(const osg::Node* owner) {
        if (_source->budgetOwner.get() != owner) _source->budgetOwner = owner;
    }

    /// The effect has that time at that time of the host's, and goes on at that speed.
    void followClock(double hostTime, double time, double speed);

    /// Call after each advance. It finds the marks that are missing, as far as the budget allows.
    void catchUp(WorkBudget* budget);

    /// Call when the host has moved the player's time. Marks that the store has cleared are then found again.
    void followSeek();

    /// Call at the first update after a seek. If the node has been put elsewhere meanwhile, the seek has not repeated
    /// its marks, and they stay in the world.
    void confirmSeek(bool isElsewhere);

    MarkSink* enterStep(std::int64_t step, bool isValid) override;
    void noteRest(std::int64_t after, std::int64_t upTo) override;
    void noteChange(std::int64_t step, std::int64_t present) override;
    void noteRestart(Restart restart, std::int64_t present) override;
    std::size_t countOf(std::size_t emitter) const override;
    bool isBehind() const override { return findGap().has_value(); }

private:
    struct Replay;

    void openSource();
    void publish();
    void followClearing();
    void forgetAfter(std::int64_t step);
    std::optional<StepRange> findGap() const;
    void startReplay(const StepRange& gap);
    bool playReplay(WorkBudget* budget);

    Player& _player;
    std::shared_ptr<MarkStore> _store;
    std::shared_ptr<MarkSource> _source;
    std::shared_ptr<MarkSource> _repeated;    ///< What a seek has taken from the source, until confirmSeek().
    bool _isPublished = false;                ///< Whether the store has the source.
    std::uint32_t _clearings = 0;             ///< The store's, as last seen.
    std::optional<std::int64_t> _clearedUpTo; ///< The last step whose marks the store has cleared, and stay away.
    std::int64_t _present = -1;               ///< The step of the player's time, at the last catchUp().
    MarkBirths _births;
    StepRanges _known;           ///< The steps whose marks it has.
    std::int64_t _lastStep = -1; ///< No later step has given a mark.
    std::unique_ptr<Replay> _replay;
};

} // namespace osgParticleLesson
