#include "forecasts/Forecast.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileUtils>

#include <eccodes.h>

#include <cmath>
#include <memory>
#include <set>

namespace osgParticleLesson::forecasts {
namespace {

void checkCodes(int status, const std::string& doing) {
    if (status != CODES_SUCCESS) throw Refusal("ecCodes cannot " + doing + ": " + codes_get_error_message(status));
}

/// One field of a GRIB file.
class Message {
public:
    explicit Message(codes_handle* handle) : _handle(handle, codes_handle_delete) {}

    /// These two give empty text, or 0, for a key that it lacks.
    std::string text(const char* key) const {
        std::array<char, 256> letters{};
        std::size_t length = letters.size();
        return codes_get_string(_handle.get(), key, letters.data(), &length) == CODES_SUCCESS ? letters.data() : "";
    }

    double number(const char* key) const {
        double value = 0.0;
        return codes_get_double(_handle.get(), key, &value) == CODES_SUCCESS ? value : 0.0;
    }

    std::vector<double> numbers(const char* key, std::size_t count) const {
        std::vector<double> values(count);
        checkCodes(codes_get_double_array(_handle.get(), key, values.data(), &count),
                   std::string("read the ") + key + " of " + text("shortName"));
        if (count != values.size())
            throw Refusal("a field has " + std::to_string(count) + " " + key + " on a grid of " +
                          std::to_string(values.size()));
        return values;
    }

    Plane plane(std::size_t count, double scale) const {
        constexpr double missing = 1e36;
        checkCodes(codes_set_double(_handle.get(), "missingValue", missing), "mark missing values");
        Plane plane;
        plane.reserve(count);
        for (const double value : numbers("values", count))
            plane.push_back(value == missing ? std::nanf("") : static_cast<float>(value * scale));
        return plane;
    }

    /// The moment for which it is valid, in seconds from the start of the Julian period.
    double time() const {
        const auto date = static_cast<long>(number("validityDate"));
        const auto clock = static_cast<long>(number("validityTime"));
        const long minutes = clock / 100 * 60 + clock % 100;
        return 86400.0 * static_cast<double>(grib_date_to_julian(date)) + 60.0 * static_cast<double>(minutes);
    }

    /// Whether its winds are along the grid's axes. Not every template has ecCodes' own key for that flag.
    bool followsGrid() const {
        constexpr long relativeToGrid = 8;
        long flags = 0;
        checkCodes(codes_get_long(_handle.get(), "resolutionAndComponentFlags", &flags), "tell the axes of its winds");
        return (flags & relativeToGrid) != 0;
    }

    Lattice lattice() const {
        const std::string type = text("gridType");
        const bool isProjected = type == "lambert" || type == "polar_stereographic" || type == "mercator";
        if (!isProjected && type != "regular_ll" && type != "regular_gg" && type != "rotated_ll")
            throw Refusal("its grid is of the type " + internal::cite(type) + "; convert it to a regular one");

        // For these, ecCodes does not give the places of the points in the order of their values.
        const bool isXReversed = number("iScansNegatively") != 0.0;
        if (number("jPointsAreConsecutive") != 0.0 || number("alternativeRowScanning") != 0.0 ||
            (isProjected && (isXReversed || number("jScansPositively") == 0.0)))
            throw Refusal("its " + type + " grid has the scanning mode " + text("scanningMode") +
                          ", which cannot be read");
        const double columns = number(isProjected ? "Nx" : "Ni");
        const double rows = number(isProjected ? "Ny" : "Nj");
        if (!(columns >= 1.0 && rows >= 1.0 && columns * rows <= WindField::mostPoints))
            throw Refusal("its grid has no points, or more than " + std::to_string(WindField::mostPoints));
        Lattice lattice{static_cast<std::size_t>(columns), static_cast<std::size_t>(rows), true, {}, isXReversed};
        const std::vector<double> longitudes = numbers("longitudes", lattice.columns * lattice.rows);
        const std::vector<double> latitudes = numbers("latitudes", longitudes.size());
        for (std::size_t index = 0; index < longitudes.size(); ++index)
            lattice.places.emplace_back(longitudes[index], latitudes[index]);
        return lattice;
    }

private:
    std::unique_ptr<codes_handle, int (*)(codes_handle*)> _handle;
};

struct GribParameter {
    Forecast::Quantity quantity;
    double scale = 1.0;
    double aboveGround = 0.0; ///< The height that its name states, if it does.
};

std::optional<GribParameter> parameterOf(const std::string& name) {
    static const std::map<std::string, GribParameter> known{{"u", {Forecast::U}},
                                                            {"v", {Forecast::V}},
                                                            {"10u", {Forecast::U, 1.0, 10.0}},
                                                            {"10v", {Forecast::V, 1.0, 10.0}},
                                                            {"100u", {Forecast::U, 1.0, 100.0}},
                                                            {"100v", {Forecast::V, 1.0, 100.0}},
                                                            {"200u", {Forecast::U, 1.0, 200.0}},
                                                            {"200v", {Forecast::V, 1.0, 200.0}},
                                                            {"wz", {Forecast::W}},
                                                            {"w", {Forecast::Omega}},
                                                            {"gh", {Forecast::Height}},
                                                            {"orog", {Forecast::Height}},
                                                            {"h", {Forecast::Height}},
                                                            {"z", {Forecast::Height, 1.0 / standardGravity}}};
    const auto found = known.find(name);
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Forecast::Level> levelOf(const Message& message, const GribParameter& parameter) {
    using Vertical = Forecast::Vertical;
    const std::string type = message.text("typeOfLevel");
    const double value = message.number("level");
    if (parameter.aboveGround > 0.0) return {{Vertical::AboveGround, parameter.aboveGround}};
    if (type == "isobaricInhPa" || type == "isobaricInPa")
        return {{Vertical::Pressure, type == "isobaricInPa" ? value / 100.0 : value}};
    if (type == "heightAboveGround") return {{Vertical::AboveGround, value}};
    if (type == "heightAboveSea") return {{Vertical::AboveSea, value}};
    if (type == "hybrid" || type == "generalVerticalLayer") return {{Vertical::Model, value}};
    return std::nullopt;
}

class GribReader {
public:
    void take(const Message& message) {
        const std::string name = message.text("shortName");
        const std::string levelType = message.text("typeOfLevel");
        const std::optional<GribParameter> parameter = parameterOf(name);
        forecast.contents.push_back(parameter ? name + " (" + levelType + ")" : name);
        if (!parameter || message.text("stepType") == "max" || message.text("stepType") == "min") return;
        const bool isGround = parameter->quantity == Forecast::Height && levelType == "surface";
        const std::optional<Forecast::Level> level = levelOf(message, *parameter);
        if (!level && !isGround) return;

        if (_grids.insert(message.text("md5GridSection")).second) {
            if (_grids.size() == 1) forecast.lattice = message.lattice();
            else if (!forecast.lattice.matches(message.lattice()))
                throw Refusal("its " + name +
                              " is on another grid than the fields before it; keep the fields of one grid");
        }
        Plane plane = message.plane(forecast.lattice.places.size(), parameter->scale);
        if (parameter->quantity <= Forecast::V && message.text("gridType").rfind("regular", 0) != 0)
            forecast.noteWindAxes(message.followsGrid());
        if (level) forecast.add(message.time(), *level, parameter->quantity, std::move(plane));
        else forecast.ground = std::move(plane);
    }

    Forecast forecast;

private:
    std::set<std::string> _grids;
};

/// Sets ecCodes up for one file. Some services put U and V in one message, and ecCodes would abort on damaged data.
class CodesScope {
public:
    explicit CodesScope(const std::string& path) : file(osgDB::fopen(path.c_str(), "rb")) {
        if (!file) throw Refusal("cannot open it");
        codes_grib_multi_support_on(nullptr);
        codes_set_codes_assertion_failed_proc(
            [](const char* message) { throw Refusal(std::string("it is damaged: ") + message); });
    }

    CodesScope(const CodesScope&) = delete;
    CodesScope& operator=(const CodesScope&) = delete;

    ~CodesScope() {
        codes_set_codes_assertion_failed_proc(nullptr);
        codes_grib_multi_support_reset_file(codes_context_get_default(), file);
        codes_grib_multi_support_off(nullptr);
        std::ignore = std::fclose(file);
    }

    FILE* const file;
};

} // namespace

Forecast readGrib(const std::string& path) {
    const CodesScope scope(path);
    GribReader reader;
    int status = CODES_SUCCESS;
    while (codes_handle* const handle = codes_handle_new_from_file(nullptr, scope.file, PRODUCT_GRIB, &status))
        reader.take(Message(handle));
    if (status == CODES_PREMATURE_END_OF_FILE) throw Refusal("it is cut short");
    checkCodes(status, "read field " + std::to_string(reader.forecast.contents.size() + 1));
    if (reader.forecast.contents.empty())
        throw Refusal("it is neither GRIB nor NetCDF; if it is compressed, unpack it");
    return std::move(reader.forecast);
}

} // namespace osgParticleLesson::forecasts
