#include "render/marks/MarkBins.h"

#include "settings/StateKeys.h"

#include <osgParticleLesson/ParticleDrawable.h>

#include <osg/Depth>
#include <osgUtil/RenderStage>

#include <algorithm>

namespace osgParticleLesson {
namespace {

constexpr int markBinNumber = 9;

/// Nested bins with negative numbers are drawn before their parent's own leaves.
enum NestedBin : int { Receivers = -4, MarksThemselves, KeptClear, Veils };

osgUtil::RenderBin& nestedBin(osgUtil::RenderBin& parent, int number, bool isDepthSorted = false) {
    static const std::string byDepth = "DepthSortedBin";
    static const std::string inOrder = "TraversalOrderBin";
    static const std::string plain = "RenderBin";
    return *parent.find_or_insert(number, isDepthSorted                                  ? byDepth
                                          : number == MarksThemselves || number == Veils ? inOrder
                                                                                         : plain);
}

std::optional<bool> takesMarks(const osgUtil::StateGraph* graph) {
    static const std::string name = host::takesMarksUniform;
    for (; graph; graph = graph->_parent) {
        const osg::StateSet* const stateSet = graph->getStateSet();
        const osg::Uniform* const uniform =
            stateSet && !stateSet->getUniformList().empty() ? stateSet->getUniform(name) : nullptr;
        if (bool takes = false; uniform && uniform->get(takes)) return takes;
    }
    return std::nullopt;
}

/// Particles are no ground, and a node on the GPU has a leaf that draws nothing.
bool writesDepth(const osgUtil::StateGraph* graph) {
    const auto isOurs = [](const auto& leaf) {
        return dynamic_cast<const ParticleDrawable*>(leaf->getDrawable()) != nullptr;
    };
    if (std::all_of(graph->_leaves.begin(), graph->_leaves.end(), isOurs)) return false;
    for (; graph; graph = graph->_parent)
        if (const osg::StateSet* const stateSet = graph->getStateSet())
            if (const auto* const depth =
                    dynamic_cast<const osg::Depth*>(stateSet->getAttribute(osg::StateAttribute::DEPTH)))
                return depth->getWriteMask();
    return true;
}

bool writesDepth(const osgUtil::RenderBin& bin) {
    const osgUtil::RenderBin::StateGraphList& graphs = bin.getStateGraphList();
    const osgUtil::RenderBin::RenderBinList& nested = bin.getRenderBinList();
    return std::any_of(graphs.begin(), graphs.end(),
                       [](const osgUtil::StateGraph* graph) { return writesDepth(graph); }) ||
           std::any_of(nested.begin(), nested.end(), [](const auto& each) { return writesDepth(*each.second); });
}

} // namespace

osgUtil::RenderBin& MarkBins::findParent(osgUtil::RenderBin& ofNode, const osgUtil::RenderBin* top) {
    osgUtil::RenderBin* bin = &ofNode;
    while (bin != top && bin->getParent() && bin->getBinNum() < markBinNumber) bin = bin->getParent();
    return *bin;
}

MarkBins::MarkBins(osgUtil::RenderBin& above) : _own(nestedBin(above, markBinNumber)) {}

osgUtil::RenderBin& MarkBins::ofMarks() const { return nestedBin(_own, MarksThemselves); }

osgUtil::RenderBin& MarkBins::ofVeils() const { return nestedBin(_own, Veils); }

void MarkBins::moveFrom(osgUtil::RenderBin& bin, bool isAfterMarks) const {
    const auto moveNested = [&](bool areBefore) {
        for (const auto& [number, nested] : bin.getRenderBinList())
            if ((number < 0) == areBefore && !(&bin == &_own && number >= Receivers && number <= Veils))
                moveFrom(*nested, isAfterMarks || number >= markBinNumber);
    };
    moveNested(true);
    osgUtil::RenderBin::StateGraphList& graphs = bin.getStateGraphList();
    graphs.erase(
        std::remove_if(graphs.begin(), graphs.end(),
                       [&](osgUtil::StateGraph* graph) {
                           if (takesMarks(graph) != isAfterMarks) return false;
                           nestedBin(_own, isAfterMarks ? Receivers : KeptClear, isAfterMarks).addStateGraph(graph);
                           return true;
                       }),
        graphs.end());
    moveNested(false);
}

bool MarkBins::sortReceivers() const {
    moveFrom(*_own.getStage(), false);
    return _own.getRenderBinList().count(KeptClear) > 0;
}

bool MarkBins::isDepthEmpty() const {
    const osgUtil::RenderStage& stage = *_own.getStage();
    return (stage.getClearMask() & GL_DEPTH_BUFFER_BIT) != 0 && !writesDepth(stage);
}

} // namespace osgParticleLesson
