#pragma once

#include <osgParticleLesson/Configurable.h>

#include <algorithm>

/// What Effect and EmitterConfig both do with the objects that they hold.
namespace osgParticleLesson::parts {

template <typename Part> using List = std::vector<osg::ref_ptr<Part>>;

template <typename Part> List<Part> withoutNulls(List<Part> list) {
    list.erase(std::remove(list.begin(), list.end(), nullptr), list.end());
    return list;
}

template <typename Part> List<Part> copy(List<Part> list, const osg::CopyOp& copyop) {
    for (osg::ref_ptr<Part>& part : list)
        part = static_cast<Part*>(copyop(static_cast<const osg::Object*>(part.get())));
    return list;
}

} // namespace osgParticleLesson::parts
