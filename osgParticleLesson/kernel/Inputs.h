#pragma once

#include "kernel/Program.h"

#include <osg/Matrixd>

namespace osgParticleLesson {

/// The words that kernels read with Op::Input; see the `input` numbering.
class Inputs {
public:
    Inputs() = default;
    explicit Inputs(const Program& program);

    /// For `span` steps from the end of step `step - 1`.
    void setClock(const Program& program, std::int64_t step, double span, std::uint32_t seed);
    void setParameters(const ParameterValues& values);

    /// The emitter's local-to-world matrices at the start and the end of the span.
    void setPlacement(const osg::Matrixd& start, const osg::Matrixd& end);

    osg::Vec3d anchor() const;
    const std::uint32_t* words() const { return _words.data(); }

private:
    void setVector(int first, const osg::Vec3d& vector);
    void setAxes(int first, const osg::Matrixd& matrix);

    std::vector<std::uint32_t> _words;
};

/// The nearest point at which world particles can be anchored.
osg::Vec3d nearestAnchor(const osg::Vec3d& position);

} // namespace osgParticleLesson
