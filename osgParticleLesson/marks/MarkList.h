#pragma once

#include "marks/MarkCode.h"

#include <osg/BoundingSphere>

namespace osgParticleLesson {

/// What is known of a mark without running a kernel. Times are in seconds, on the clock of its MarkSource.
struct Mark {
    /// How long one takes to fade when there is no more room.
    static constexpr float fadeSeconds = 2.0F;

    /// A mark that is born at a step's end shows at that time, in spite of rounding.
    static constexpr double rounding = 1e-6;

    double end() const { return birth + std::min(life, fadesAt + fadeSeconds); }
    bool showsAt(double time) const { return birth <= time + rounding && time < end(); }

    /// The factor on its alpha at that age.
    float fadeAt(float age) const { return std::clamp(1.0F - (age - fadesAt) / fadeSeconds, 0.0F, 1.0F); }

    double birth = 0.0;
    std::int64_t step = 0; ///< The step that gave it.
    osg::Vec3d position;   ///< In the world, at its birth.
    float radius = 0.0F;   ///< Holds it throughout its life.
    float life = 0.0F;
    float fadesAt = 1e30F;    ///< The age at which it lost its room.
    std::uint32_t origin = 0; ///< The number of the MarkSource that it was born in.
};

/// Some marks of one emitter, in the order of their births. Those of a ribbon are its points.
class MarkList {
public:
    /// What a view needs to cull or decimate `pieceSize` marks at once. A ribbon's has the next one's first point too.
    struct Piece {
        osg::BoundingSphered sphere;
        double firstEnd = 0.0;
        double lastEnd = 0.0;
        float largestRadius = 0.0F;
        float longestLink = 0.0F;
        float bend = 0.0F; ///< How far its points are from the line between its ends.
    };

    static constexpr std::size_t pieceSize = 32;

    MarkList(std::shared_ptr<const CompiledEffect> effect, std::size_t index)
        : _compiled(std::move(effect)), _code(&MarkCode::of(*_compiled, index)) {}

    const std::shared_ptr<const CompiledEffect>& compiled() const { return _compiled; }
    std::size_t emitter() const { return _code->index; }
    const MarkCode& code() const { return *_code; }
    bool isRibbon() const { return _code->emitter.look.primitive == Look::Primitive::Ribbon; }

    /// An empty list of the same emitter.
    MarkList makeEmpty() const { return {_compiled, emitter()}; }

    std::size_t size() const { return _marks.size(); }
    const Mark& operator[](std::size_t index) const { return _marks[index]; }
    const float* row(std::size_t index) const { return _rows.data() + index * _code->rowSize(); }
    const std::vector<Piece>& pieces() const { return _pieces; }

    /// How many were born by that time.
    std::size_t countUpTo(double time) const;

    // After any of these changes, call settle() before the list is read.

    /// Returns the new mark's row, for the caller to fill.
    float* add(const Mark& mark);
    void addAll(const MarkList& other);

    /// Removes the marks from index `first` on for which the condition holds.
    template <typename Condition> void removeIf(std::size_t first, const Condition& holds) {
        std::size_t kept = first;
        for (std::size_t index = first; index < size(); ++index) {
            if (holds(_marks[index])) noteChange(kept);
            else move(index, kept++);
        }
        resize(kept);
    }

    void removeSteps(std::int64_t first, std::int64_t last);
    void shiftTimes(double seconds);

    /// Has the oldest mark that holds room give it up, and start to fade at that time.
    void evictOldest(double fadeStart);

    /// Puts the marks in order, and fits the pieces to them.
    void settle();

    /// The marks from this index on hold room. Those before it have died or been evicted.
    std::size_t firstHolder() const { return _firstHolder; }

    /// Frees the room of the oldest marks, as far as they have died by `time`. Then it forgets those that had gone by
    /// `forgetsUpTo`, once they are enough to be worth moving the rest.
    void expire(double time, double forgetsUpTo);

private:
    void noteChange(std::size_t index) { _firstChanged = std::min(_firstChanged, index); }
    void move(std::size_t from, std::size_t to);
    void resize(std::size_t count);
    void dropPieces(std::size_t count);
    void sortFrom(std::size_t first);
    Piece fitPiece(std::size_t first) const;

    std::shared_ptr<const CompiledEffect> _compiled;
    const MarkCode* _code;
    std::vector<Mark> _marks;
    std::vector<float> _rows;
    std::vector<Piece> _pieces;
    std::size_t _firstHolder = 0;
    std::size_t _firstChanged = std::numeric_limits<std::size_t>::max();
};

} // namespace osgParticleLesson
