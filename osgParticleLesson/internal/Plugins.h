#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Geometry>
#include <osgDB/Options>

#include <array>
#include <string>
#include <string_view>

/// What the library shares with its own plugins and tools. The folder internal/ is not installed.
namespace osgParticleLesson::internal {

/// While one lives, what readers report in its thread is added to its list. loadFile() has one.
class OSGPARTICLELESSON_EXPORT DiagnosticCollector {
public:
    explicit DiagnosticCollector(Diagnostics& list);
    DiagnosticCollector(const DiagnosticCollector&) = delete;
    DiagnosticCollector& operator=(const DiagnosticCollector&) = delete;
    ~DiagnosticCollector();

private:
    Diagnostics* _outer;
};

/// Hands what a reader has found to the innermost collector. With none, and if the read has succeeded, it goes to
/// osg::notify; a failure is for the reader's own result to explain.
OSGPARTICLELESSON_EXPORT void reportFileDiagnostics(const Diagnostics& found, bool succeeded);

/// Call it on what a reader returns. If the options let osgDB's object cache keep that, makeNode() then copies it.
OSGPARTICLELESSON_EXPORT void noteRead(osg::Node& node, const osgDB::Options* options);

/// Those of the files that the plugin osgdb_wind reads. It also reads any other, by its name with ".wind" added.
inline constexpr std::array<const char*, 8> forecastExtensions{"grib", "grib1", "grib2", "grb",
                                                               "grb1", "grb2",  "nc",    "nc4"};

/// `text` in single quotes, cut short and with control characters replaced, for a message.
OSGPARTICLELESSON_EXPORT std::string cite(std::string_view text);

/// The image as the data URI that a `texture` may hold. It is empty if osgDB cannot write the image.
OSGPARTICLELESSON_EXPORT std::string asDataUri(const osg::Image& image);

/// A geometry for a mesh property, from three corners for each triangle.
inline osg::ref_ptr<osg::Geometry> trianglesOf(const std::vector<osg::Vec3>& corners) {
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(corners.begin(), corners.end()));
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return geometry;
}

} // namespace osgParticleLesson::internal
