#pragma once

#include <osg/BlendFunc>

#include <string>
#include <vector>

namespace osgParticleLesson {

struct BlendFactor {
    std::string name;
    GLenum factor;
};

inline const std::vector<BlendFactor>& blendFactors() {
    static const std::vector<BlendFactor> factors{{"one", GL_ONE},
                                                  {"zero", GL_ZERO},
                                                  {"sourceColor", GL_SRC_COLOR},
                                                  {"oneMinusSourceColor", GL_ONE_MINUS_SRC_COLOR},
                                                  {"sourceAlpha", GL_SRC_ALPHA},
                                                  {"oneMinusSourceAlpha", GL_ONE_MINUS_SRC_ALPHA},
                                                  {"destinationColor", GL_DST_COLOR},
                                                  {"oneMinusDestinationColor", GL_ONE_MINUS_DST_COLOR},
                                                  {"destinationAlpha", GL_DST_ALPHA},
                                                  {"oneMinusDestinationAlpha", GL_ONE_MINUS_DST_ALPHA}};
    return factors;
}

} // namespace osgParticleLesson
