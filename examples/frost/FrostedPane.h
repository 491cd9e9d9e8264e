#pragma once

#include <osg/Camera>
#include <osg/Image>

#include <vector>

/// A window pane over the whole view. Frost grows on it with simulation time, from the edges inwards; dragging the
/// pointer wipes it, and it grows back. The texture is uploaded only when it has changed.
class FrostedPane : public osg::Camera {
public:
    FrostedPane();

    const osg::Image& image() const { return *_image; }

    /// Seconds from a clear pane to a fully frosted one.
    static constexpr double growthTime = 15.0;

private:
    class Handler;

    void grow(double time);

    /// Clears the frost along a stroke. Its ends are in coordinates from 0 to 1 across the pane, and `aspect` is the
    /// pane's width over its height.
    void wipe(const osg::Vec2& from, const osg::Vec2& to, float aspect);
    void repaint();

    osg::ref_ptr<osg::Image> _image = new osg::Image;
    std::vector<float> _thickness; ///< The opacity of each texel's frost when it is fully grown.
    std::vector<float> _onset;     ///< The growth at which each texel's frost starts to show.
    std::vector<float> _growth;    ///< How far each texel's frost has grown, from 0 to 1.
    double _grownUntil = -1.0;
};
