#pragma once

#include <osgUtil/RenderBin>

namespace osgParticleLesson {

/// The render bins round those of marks. They lie at the start of bin 9, after all that is opaque, and before haze and
/// all that is transparent.
class MarkBins {
public:
    /// The bin that holds the marks of a node in that one. They leave an early bin, since the ground may be in a later
    /// one, but go no higher than `top`.
    static osgUtil::RenderBin& findParent(osgUtil::RenderBin& ofNode, const osgUtil::RenderBin* top);

    /// `above` is from findParent().
    explicit MarkBins(osgUtil::RenderBin& above);

    osgUtil::RenderBin& ofMarks() const;

    /// For the weather, which dims the marks and all that is drawn next to them.
    osgUtil::RenderBin& ofVeils() const;

    /// Call once the scene has been culled. It moves what setTakesMarks() has named, and would be drawn on the wrong
    /// side of the marks, to the other. Returns true if anything is now drawn after them.
    bool sortReceivers() const;

    /// Whether the depth buffer is sure to be empty, as it is when an effect is shown by itself.
    bool isDepthEmpty() const;

private:
    void moveFrom(osgUtil::RenderBin& bin, bool isAfterMarks) const;

    osgUtil::RenderBin& _own;
};

} // namespace osgParticleLesson
