#pragma once

#include "host/HostSignature.h"
#include "host/StateCursor.h"
#include "render/ViewDetail.h"
#include "render/ViewShadows.h"

namespace osgParticleLesson {

class ViewGpuWork;

/// One batch of one instance, as a cull has found it. It takes the place of an osgUtil::RenderLeaf.
struct ViewItem {
    /// Applies its matrices and the host's state above it, and then `own`.
    void enter(StateCursor& cursor, const osg::StateSet& own) const {
        cursor.enter(hostState, projection.get(), modelView.get(), own);
    }

    /// What the view draws of each member of its material.
    const Shown* shown() const { return detail->shownOf(request); }

    const Frame* frame = nullptr;       ///< It may be read while the view's epochs have not expired.
    const Material* material = nullptr; ///< Null for the item that only plays the GPU's steps, or asks the driver.
    DrawReports* reports = nullptr;
    std::size_t count = 0; ///< The particles at the last step, or an upper bound on them.
    osg::BoundingBox box;
    bool isInBox = true; ///< False if particles may be drawn outside the box.

    std::uint32_t crowd = 1;     ///< As Instance::crowd() gives it.
    bool isLightCurrent = false; ///< Whether the other frames of its frame's light may be read.
    const std::vector<Silhouette>* silhouettes = nullptr; ///< Those of its whole effect.

    // The ViewList sets the rest.
    bool cullsPieces = false; ///< Whether nothing outside its projection's sides can show.
    std::uint32_t request = 0;
    ViewDetail* detail = nullptr;
    ViewShadows* shadows = nullptr;
    ViewGpuWork* gpuWork = nullptr; ///< Null on the CPU back end.
    std::uint64_t signature = 0;    ///< See HostSignatures.
    DrawNeeds needs{};
    float depth = 0.0F; ///< That of the box's centre, by which OSG would sort it.
    osgUtil::StateGraph* hostState = nullptr;
    osg::ref_ptr<osg::RefMatrix> projection{};
    osg::ref_ptr<osg::RefMatrix> modelView{};
};

} // namespace osgParticleLesson
