#include "editor/document/ImageNames.h"

#include <osgParticleLesson/ParticleDrawable.h>
#include <osgParticleLesson/internal/Paths.h>

#include <osg/NodeVisitor>
#include <osg/Texture>

namespace editor {
namespace {

using osgParticleLesson::internal::fromPath;
using osgParticleLesson::internal::toPath;

/// Finds the named images of the textures of models.
struct ImageSearch : osg::NodeVisitor {
    explicit ImageSearch(osg::Node& scene) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {
        setNodeMaskOverride(~0U);
        scene.accept(*this);
    }

    void apply(osg::Node& node) override {
        osg::StateSet* const state =
            dynamic_cast<osgParticleLesson::ParticleDrawable*>(&node) ? nullptr : node.getStateSet();
        for (unsigned int unit = 0; state && unit < state->getNumTextureAttributeLists(); ++unit) {
            auto* const texture =
                dynamic_cast<osg::Texture*>(state->getTextureAttribute(unit, osg::StateAttribute::TEXTURE));
            for (unsigned int face = 0; texture && face < texture->getNumImages(); ++face)
                if (osg::Image* const image = texture->getImage(face); image && !image->getFileName().empty())
                    names[image] = image->getFileName();
        }
        traverse(node);
    }

    std::map<osg::ref_ptr<osg::Image>, std::string> names;
};

} // namespace

void makeImageNamesAbsolute(osg::Node& scene, const std::string& folder) {
    std::error_code ignored;
    for (const auto& [image, name] : ImageSearch(scene).names)
        if (const std::filesystem::path path = toPath(folder) / toPath(name); std::filesystem::exists(path, ignored))
            image->setFileName(fromPath(path.lexically_normal()));
}

RelativeImageNames::RelativeImageNames(osg::Node& scene, const std::string& folder) : _names(ImageSearch(scene).names) {
    std::error_code ignored;
    for (const auto& [image, name] : _names)
        if (toPath(name).is_absolute())
            image->setFileName(fromPath(std::filesystem::proximate(toPath(name), toPath(folder), ignored)));
}

RelativeImageNames::~RelativeImageNames() {
    for (const auto& [image, name] : _names) image->setFileName(name);
}

} // namespace editor
