#pragma once

#include "base/WaterFilling.h"
#include "render/Footprint.h"
#include "sim/DrawReports.h"

namespace osgParticleLesson {

/// Chooses what one view draws of each emitter that its cull has found, from sizes in pixels and from budgets. Without
/// a budget, the choice depends only on distances from the eye and on the angular resolution.
class ViewDetail {
public:
    /// A decimated ribbon has a point about every so many pixels. A tube's billows lie between its points.
    static float linkPixelsOf(const Look& look) { return look.isTube() ? 16.0F : 4.0F; }

    /// One batch of one instance. What it points to must last until the view has been drawn.
    struct Request {
        const Frame* frame;
        const Material* material;
        DrawReports* reports;
        const osg::Matrixd* modelView;
        const osg::Matrixd* projection;
        osg::Vec2f screenSize;
        float detail;        ///< As setDetail() gives it.
        std::uint32_t crowd; ///< The instances of its effect that play.
        bool cullsPieces;
    };

    void clear();

    /// Returns the number by which shownOf() knows it.
    std::uint32_t add(const Request& request);

    /// Takes that many particles from a budget, for what the view draws of marks.
    void reserve(const void* budgetOwner, std::size_t particles) { _reserved.emplace_back(budgetOwner, particles); }

    /// One for each member of the material. The first call makes the choice for all, so the frames must be readable.
    const Shown* shownOf(std::uint32_t request) {
        if (!_isChosen) choose();
        return &_shown[_entries[request].firstShown];
    }

    /// The pixels that a unit of the view covers at a distance of 1, or anywhere in a parallel projection.
    static double pixelsPerUnit(const Screen& screen) {
        return 0.5 * screen.size.y() * std::abs(screen.projection(1, 1));
    }

private:
    struct Entry : Request {
        std::uint32_t firstShown = 0;
        std::uint32_t firstBlock = 0;
        std::uint32_t frustum = 0;
    };

    /// What one member of one entry would take of its budget.
    struct Demand {
        std::uint32_t entry;
        std::uint32_t member;
    };

    Vantage vantageOf(const Entry& entry) const;
    void chooseFor(const Entry& entry);
    void select(const Entry& entry, std::size_t member, const Vantage& vantage, Block* storage);
    void choose();
    double drawnCountOf(const Demand& demand) const;
    void listClaims(Span<const Demand> demands, bool ofPixels);
    void applyBudget(Span<const Demand> demands);

    std::vector<Entry> _entries;
    std::vector<Shown> _shown;
    std::vector<Block> _blocks;
    std::vector<Frustum> _frustums; ///< The first holds everything.
    const osg::Matrixd* _lastProjection = nullptr;
    std::uint32_t _shownCount = 0;
    bool _isChosen = false;

    std::vector<std::pair<const void*, std::size_t>> _reserved;
    std::vector<Demand> _demands;
    std::vector<Claim> _particleClaims;
    std::vector<Claim> _pixelClaims;
};

} // namespace osgParticleLesson
