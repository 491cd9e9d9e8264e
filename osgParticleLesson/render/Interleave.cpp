#include "render/Interleave.h"

#include "render/Source.h"

#include <algorithm>
#include <cmath>
#include <typeinfo>

namespace osgParticleLesson {
namespace {

/// Each cut is one more draw.
constexpr std::size_t mostCuts = 7;

class SliceDrawable : public osg::Drawable {
public:
    SliceDrawable(const ParticleDrawable& whole, const Slice& slice) : _whole(&whole), _slice(slice) {
        setSupportsDisplayList(false);
    }

    void drawImplementation(osg::RenderInfo& renderInfo) const override {
        DrawableSource::of(*_whole)->draw(renderInfo, _slice);
    }

private:
    osg::ref_ptr<const ParticleDrawable> _whole;
    Slice _slice;
};

/// A leaf's bound in its view.
struct Seen {
    explicit Seen(const osgUtil::RenderLeaf& leaf) : depth(leaf._depth) {
        const osg::BoundingBox& box = leaf.getDrawable()->getBoundingBox();
        const osg::Vec3d scale = leaf._modelview->getScale();
        center = osg::Vec3d(box.center()) * *leaf._modelview;
        radius = box.radius() * std::max({scale.x(), scale.y(), scale.z()});
    }

    bool overlaps(const Seen& other, bool inPerspective) const {
        if (!inPerspective)
            return std::hypot(center.x() - other.center.x(), center.y() - other.center.y()) < radius + other.radius;
        const double distance = center.length();
        const double otherDistance = other.center.length();
        if (distance <= radius || otherDistance <= other.radius) return true;
        return center * other.center >
               distance * otherDistance *
                   std::cos(std::asin(radius / distance) + std::asin(other.radius / otherDistance));
    }

    float depth;
    osg::Vec3d center;
    double radius;
};

const ParticleDrawable* particlesOf(const osgUtil::RenderLeaf& leaf) {
    const osg::Drawable& drawable = *leaf.getDrawable();
    return typeid(drawable) == typeid(ParticleDrawable) ? static_cast<const ParticleDrawable*>(&drawable) : nullptr;
}

bool hasBound(const osgUtil::RenderLeaf& leaf) {
    return leaf._modelview && leaf.getDrawable()->getBoundingBox().valid();
}

/// From far to near, as `hosts` are.
std::vector<float> findCuts(const osgUtil::RenderLeaf& leaf, const std::vector<Seen>& hosts) {
    const Seen own(leaf);
    std::vector<float> cuts;
    auto host = std::partition_point(hosts.begin(), hosts.end(),
                                     [&](const Seen& each) { return each.depth > own.depth + own.radius; });
    for (; host != hosts.end() && host->depth > own.depth - own.radius; ++host)
        if ((cuts.empty() || host->depth < cuts.back()) && own.overlaps(*host, (*leaf._projection)(2, 3) != 0.0))
            cuts.push_back(host->depth);
    if (const std::size_t all = cuts.size(); all > mostCuts) {
        for (std::size_t kept = 0; kept < mostCuts; ++kept) cuts[kept] = cuts[kept * (all - 1) / (mostCuts - 1)];
        cuts.resize(mostCuts);
    }
    return cuts;
}

struct Interleaver : osgUtil::RenderBin::SortCallback {
    void sortImplementation(osgUtil::RenderBin* bin) override {
        bin->sortImplementation();
        if (bin->getSortMode() != osgUtil::RenderBin::SORT_BACK_TO_FRONT) return;
        osgUtil::RenderBin::RenderLeafList& leaves = bin->getRenderLeafList();
        thread_local std::vector<Seen> hosts;
        hosts.clear();
        for (const osgUtil::RenderLeaf* leaf : leaves)
            if (!particlesOf(*leaf) && hasBound(*leaf)) hosts.emplace_back(*leaf);

        const std::size_t count = leaves.size();
        for (std::size_t index = 0; index < count && !hosts.empty(); ++index) cut(leaves, index, hosts);
        if (leaves.size() > count)
            std::stable_sort(leaves.begin(), leaves.end(),
                             [](const osgUtil::RenderLeaf* left, const osgUtil::RenderLeaf* right) {
                                 return left->_depth > right->_depth;
                             });
    }

    static void cut(osgUtil::RenderBin::RenderLeafList& leaves, std::size_t index, const std::vector<Seen>& hosts) {
        const osgUtil::RenderLeaf& whole = *leaves[index];
        const ParticleDrawable* const particles = particlesOf(whole);
        if (!particles || !DrawableSource::of(*particles) || particles->getDrawCallback() || !hasBound(whole)) return;
        const std::vector<float> cuts = findCuts(whole, hosts);
        for (std::size_t part = 0; part <= cuts.size() && !cuts.empty(); ++part) {
            const Slice slice{part < cuts.size() ? cuts[part] : Slice().nearest,
                              part > 0 ? cuts[part - 1] : Slice().farthest};
            const float depth = std::clamp(
                whole._depth, std::nextafter(slice.nearest, slice.farthest),
                std::max(std::nextafter(slice.farthest, slice.nearest), std::nextafter(slice.nearest, slice.farthest)));

            // The state graph owns the leaf until the next cull.
            auto* const leaf = new osgUtil::RenderLeaf(new SliceDrawable(*particles, slice), whole._projection,
                                                       whole._modelview, depth, whole._traversalOrderNumber);
            whole._parent->addLeaf(leaf);
            if (part == 0) leaves[index] = leaf;
            else leaves.push_back(leaf);
        }
    }
};

} // namespace

void interleaveWithHost(osgUtil::CullVisitor& visitor) {
    constexpr int transparentBin = 10;
    static const std::string binName = "DepthSortedBin";
    static const osg::ref_ptr interleaver = new Interleaver;
    osgUtil::RenderBin* const bin = visitor.getCurrentRenderBin()->find_or_insert(transparentBin, binName);
    if (bin && !bin->getSortCallback()) bin->setSortCallback(interleaver);
}

} // namespace osgParticleLesson
