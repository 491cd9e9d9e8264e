#include "host/PositionalState.h"

#include <osg/View>

#include <utility>

namespace osgParticleLesson::host {
namespace {

struct DrawnStage : osg::Referenced {
    explicit DrawnStage(unsigned int /*contextID*/) {}

    osgUtil::RenderStage* stage = nullptr;
    const osg::View* view = nullptr;
};

/// `listOf` gives a container's attributes, or null.
template <typename ListOf>
Positioned findInStage(const osg::State& state, osg::StateAttribute::Type type, unsigned int member,
                       const ListOf& listOf) {
    // The const overload of State::get() does not compile.
    osgUtil::RenderStage* const stage = const_cast<osg::State&>(state).get<DrawnStage>()->stage;
    Positioned found;
    const auto search = [&](osgUtil::PositionalStateContainer* container, const osg::Matrixd& toStage) {
        const osgUtil::PositionalStateContainer::AttrMatrixList* const list = container ? listOf(*container) : nullptr;
        if (!list) return;
        for (const auto& [attribute, matrix] : *list)
            if (attribute->getType() == type && attribute->getMember() == member)
                found = {attribute.get(), matrix ? std::optional(*matrix * toStage) : std::nullopt};
    };
    if (!stage) return found;

#ifndef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // Such an OSG does not position the view's own light.
    const osg::View* const view = const_cast<osg::State&>(state).get<DrawnStage>()->view;
    const osg::Light* const own = view && view->getLightingMode() != osg::View::NO_LIGHT ? view->getLight() : nullptr;
    if (own && own->getType() == type && own->getMember() == member)
        found = {own, view->getLightingMode() == osg::View::SKY_LIGHT ? std::optional(state.getInitialViewMatrix())
                                                                      : std::nullopt};
#endif

    // The stage's own attributes are applied after inherited ones, so they win.
    search(stage->getInheritedPositionalStateContainer(), stage->getInheritedPositionalStateContainerMatrix());
    search(stage->getPositionalStateContainer(), {});
    return found;
}

} // namespace

ScopedStage::ScopedStage(osg::RenderInfo& renderInfo, osgUtil::RenderStage* stage)
    : _current(renderInfo.getState()->get<DrawnStage>()->stage), _outer(std::exchange(_current, stage)) {
    renderInfo.getState()->get<DrawnStage>()->view = renderInfo.getView();
}

Positioned findPositioned(const osg::State& state, osg::StateAttribute::Type type, unsigned int member) {
    return findInStage(state, type, member,
                       [](osgUtil::PositionalStateContainer& container) { return &container.getAttrMatrixList(); });
}

Positioned findPositionedTexGen(const osg::State& state, unsigned int unit) {
    return findInStage(state, osg::StateAttribute::TEXGEN, 0, [&](osgUtil::PositionalStateContainer& container) {
        const auto found = container.getTexUnitAttrMatrixListMap().find(unit);
        return found == container.getTexUnitAttrMatrixListMap().end() ? nullptr : &found->second;
    });
}

} // namespace osgParticleLesson::host
