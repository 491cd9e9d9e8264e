#pragma once

#include "gl/Gl.h"

#include <osg/Texture>

#include <algorithm>

namespace osgParticleLesson {

/// Keeps its image whatever osgUtil::Optimizer asks, because other scenes and later contexts need it too.
template <typename Base> class KeptTexture : public Base {
public:
    explicit KeptTexture(bool hasMipmaps) {
        this->setFilter(Base::MIN_FILTER, hasMipmaps ? Base::LINEAR_MIPMAP_NEAREST : Base::LINEAR);
        this->setWrap(Base::WRAP_S, Base::CLAMP_TO_EDGE);
        this->setWrap(Base::WRAP_T, Base::CLAMP_TO_EDGE);
        this->setResizeNonPowerOfTwoHint(false);
        KeptTexture::resizeGLObjectBuffers(0);
    }

    /// Keeps room for `gl::expectedContexts`. OSG would shrink its per-context array to the contexts that exist, and a
    /// later context would then grow it while others draw.
    void resizeGLObjectBuffers(unsigned int size) override {
        Base::resizeGLObjectBuffers(std::max(size, gl::expectedContexts));
    }

    void apply(osg::State& state) const override {
        if (this->_unrefImageDataAfterApply) const_cast<KeptTexture*>(this)->setUnRefImageDataAfterApply(false);
        Base::apply(state);
    }
};

} // namespace osgParticleLesson
