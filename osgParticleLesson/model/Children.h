#pragma once

#include <osgParticleLesson/Configurable.h>

#include <algorithm>

/// Helpers for the child lists of Effect and EmitterConfig.
namespace osgParticleLesson::children {

template <typename Child> using List = std::vector<osg::ref_ptr<Child>>;

template <typename Child> List<Child> withoutNulls(List<Child> list) {
    list.erase(std::remove(list.begin(), list.end(), nullptr), list.end());
    return list;
}

template <typename Child> List<Child> copy(List<Child> list, const osg::CopyOp& copyop) {
    for (osg::ref_ptr<Child>& child : list)
        child = static_cast<Child*>(copyop(static_cast<const osg::Object*>(child.get())));
    return list;
}

} // namespace osgParticleLesson::children
