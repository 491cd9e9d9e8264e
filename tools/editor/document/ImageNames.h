#pragma once

#include <osg/Image>
#include <osg/Node>

#include <map>
#include <string>

/// osgDB saves the textures of a model under the names that their images have. The editor keeps those names absolute,
/// and makes them relative for a save, so that a scene's folder can be moved.
namespace editor {

/// Resolves the relative names of images that lie beside a file in `folder`.
void makeImageNamesAbsolute(osg::Node& scene, const std::string& folder);

/// While it lives, the scene's images are named relative to `folder`.
class RelativeImageNames {
public:
    RelativeImageNames(osg::Node& scene, const std::string& folder);
    RelativeImageNames(const RelativeImageNames&) = delete;
    RelativeImageNames& operator=(const RelativeImageNames&) = delete;
    ~RelativeImageNames();

private:
    std::map<osg::ref_ptr<osg::Image>, std::string> _names;
};

} // namespace editor
