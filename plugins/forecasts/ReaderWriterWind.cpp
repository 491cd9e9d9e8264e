#include "forecasts/Forecast.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

#include <mutex>

namespace osgParticleLesson::forecasts {
namespace {

/// Services name their files in many ways, so the content decides. GRIB may follow a bulletin's heading.
Forecast readForecast(const std::string& path) {
    std::array<char, 4> start{};
    osgDB::ifstream(path.c_str(), std::ios::binary).read(start.data(), start.size());
    const std::string_view magic(start.data(), start.size());

    // Neither library may be used by two threads at once.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    return magic.substr(0, 3) == "CDF" || magic.substr(1) == "HDF" ? readNetcdf(path) : readGrib(path);
}

class ReaderWriterWind : public osgDB::ReaderWriter {
public:
    ReaderWriterWind() {
        supportsExtension("wind", "Pseudo-loader: reads the file without this extension as GRIB or NetCDF");
        for (const char* extension : internal::forecastExtensions)
            supportsExtension(extension, "A forecast, as a WindField");
    }

    const char* className() const override { return "osgParticleLesson wind reader"; }

    ReadResult readObject(const std::string& given, const Options* options) const override {
        const std::string extension = osgDB::getLowerCaseFileExtension(given);
        if (!acceptsExtension(extension)) return ReadResult::FILE_NOT_HANDLED;
        const std::string name = extension == "wind" ? osgDB::getNameLessExtension(given) : given;
        const std::string path = osgDB::findDataFile(name, options);
        Diagnostics diagnostics;
        osg::ref_ptr field = new WindField;
        try {
            if (osgDB::fileType(path) != osgDB::REGULAR_FILE)
                throw Refusal(path.empty() ? "no such file" : "it is not a file");
            Forecast forecast = readForecast(path);
            diagnostics = field->setGrid(assemble(forecast));
            for (const std::string& warning : forecast.warnings)
                diagnostics.push_back({Diagnostic::Severity::Warning, warning, {}, 0});
        } catch (const Refusal& refusal) {
            diagnostics = {{Diagnostic::Severity::Error, refusal.what(), {}, 0}};
        } catch (const std::exception& error) {
            diagnostics = {{Diagnostic::Severity::Error,
                            "it is damaged, or too large for memory (" + std::string(error.what()) + ")",
                            {},
                            0}};
        }
        for (Diagnostic& each : diagnostics) each.file = name;
        internal::reportFileDiagnostics(diagnostics, !hasErrors(diagnostics));
        if (hasErrors(diagnostics)) return toString(diagnostics);
        field->setName(osgDB::getSimpleFileName(name));
        return field.get();
    }
};

} // namespace

REGISTER_OSGPLUGIN(wind, ReaderWriterWind)

} // namespace osgParticleLesson::forecasts
