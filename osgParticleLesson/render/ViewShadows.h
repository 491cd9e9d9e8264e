#pragma once

#include "gl/StreamBuffer.h"
#include "host/HostLights.h"
#include "light/SlowShadows.h"
#include "render/Footprint.h"

#include <deque>

namespace osgParticleLesson {

struct ViewItem;

/// The shadow maps of one view. There is usually one, but each sun and each world needs its own.
class ViewShadows {
public:
    class Map {
    public:
        /// From a view's space to the map's.
        osg::Matrixd fromView(const View& view) const;

        /// Builds it if no draw has yet, and puts it into the context's buffer.
        StreamBuffer::Shared upload(osg::State& state);

    private:
        friend class ViewShadows;

        void build(osg::State& state);

        const Frame* _frame = nullptr; ///< One of those that it shades.
        bool _hasScene = false;        ///< Whether all the frames of that one's light cast shadows, or only itself.
        const std::vector<Silhouette>* _silhouettes = nullptr;
        ShadowMap::Axes _axes;
        Casters::Viewpoint _viewpoint;
        std::uint64_t _serial = 0; ///< It is 0 until the map is built.
        Casters _casters;
        ShadowMap _map;                     ///< That of the casters which are not slow.
        std::shared_ptr<SlowShadows> _slow; ///< It is null if none is.
    };

    void clear() {
        for (; _count > 0; --_count) _maps[_count - 1]._slow.reset();
    }

    /// The map for an item that is seen in that view.
    Map& mapFor(const ViewItem& item, const View& view, const host::Lights& lights, const Screen& screen);

private:
    std::deque<Map> _maps;
    std::size_t _count = 0;
};

} // namespace osgParticleLesson
