#include "support/Shell.h"

#include <osgParticleLesson/WindField.h>

#include <osgDB/FileUtils>
#include <osgDB/ReadFile>

#include <eccodes.h>

#include <variant>

namespace tests {
namespace {

using Keys = std::vector<std::pair<const char*, std::variant<long, double, std::string>>>;
using ValueAt = std::function<double(double longitude, double latitude)>;

const bool findsPlugins = [] {
    osgDB::getLibraryFilePathList().push_front(BUILD_DIR "/lib");
    return true;
}();

constexpr double missingInGrib = 9999.0;

/// The bytes of one message, on the sample's grid as the keys change it.
std::string messageOf(const char* sample, const Keys& grid, const Keys& field, const ValueAt& valueAt) {
    const std::unique_ptr<codes_handle, int (*)(codes_handle*)> handle(
        codes_grib_handle_new_from_samples(nullptr, sample), codes_handle_delete);
    for (const Keys* keys : {&grid, &field})
        for (const auto& [key, value] : *keys) {
            std::size_t length = 0;
            EXPECT_EQ(value.index() == 0   ? codes_set_long(handle.get(), key, std::get<0>(value))
                      : value.index() == 1 ? codes_set_double(handle.get(), key, std::get<1>(value))
                                           : codes_set_string(handle.get(), key, std::get<2>(value).c_str(), &length),
                      0)
                << key;
        }
    long columns = 0;
    long rows = 0;
    codes_get_long(handle.get(), "Ni", &columns);
    codes_get_long(handle.get(), "Nj", &rows);
    std::size_t count = columns * rows;
    std::vector<double> values(count);
    std::vector<double> latitudes(count);
    std::vector<double> longitudes(count);
    codes_set_long(handle.get(), "bitsPerValue", 16);
    codes_set_double_array(handle.get(), "values", values.data(), count);
    EXPECT_EQ(codes_grib_get_data(handle.get(), latitudes.data(), longitudes.data(), values.data()), 0);
    for (std::size_t index = 0; index < count; ++index)
        values[index] = valueAt(std::remainder(longitudes[index], 360.0), latitudes[index]);
    codes_set_long(handle.get(), "bitmapPresent", std::count(values.begin(), values.end(), missingInGrib) > 0 ? 1 : 0);
    codes_set_long(handle.get(), "bitsPerValue", 16);
    EXPECT_EQ(codes_set_double_array(handle.get(), "values", values.data(), count), 0);
    const void* bytes = nullptr;
    codes_get_message(handle.get(), &bytes, &count);
    return {static_cast<const char*>(bytes), count};
}

Keys regularGrid(double west, bool runsSouth) {
    return {{"Ni", 36L},
            {"Nj", 19L},
            {"jScansPositively", runsSouth ? 0L : 1L},
            {"iDirectionIncrementInDegrees", 10.0},
            {"jDirectionIncrementInDegrees", 10.0},
            {"latitudeOfFirstGridPointInDegrees", runsSouth ? 90.0 : -90.0},
            {"latitudeOfLastGridPointInDegrees", runsSouth ? -90.0 : 90.0},
            {"longitudeOfFirstGridPointInDegrees", west},
            {"longitudeOfLastGridPointInDegrees", west + 350.0}};
}

Keys onPressure(const char* name, long level, long hours = 0) {
    return {{"typeOfLevel", "isobaricInhPa"}, {"level", level}, {"shortName", name}, {"step", hours}};
}

ValueAt always(double value) {
    return [value](double, double) { return value; };
}

class Grib : public testing::Test {
protected:
    osg::ref_ptr<WindField> load(const std::string& bytes) {
        const LoadResult loaded = loadWindField(folder.write("model.t00z.f000", bytes));
        said = toString(loaded.diagnostics);
        return dynamic_cast<WindField*>(loaded.object.get());
    }

    static std::string plain(const Keys& field, double value) {
        return messageOf("regular_ll_pl_grib2", regularGrid(0.0, true), field, always(value));
    }

    TemporaryFolder folder;
    std::string said;
};

TEST_F(Grib, BothEditionsGiveTheSameWindsFromEitherMeridianAndEitherPole) {
    for (const char* sample : {"regular_ll_pl_grib1", "regular_ll_pl_grib2"})
        for (const bool isUsual : {true, false}) {
            const Keys grid = regularGrid(isUsual ? 0.0 : -180.0, isUsual);
            std::string bytes;
            for (const long hours : {6L, 0L})
                for (const long level : {500L, 850L}) {
                    const double factor = level == 500 ? 0.2 : 0.1;
                    bytes += messageOf(sample, grid, onPressure("u", level, hours),
                                       [=](double longitude, double) { return longitude * factor; }) +
                             messageOf(
                                 sample, grid, onPressure("v", level, hours),
                                 [=](double, double latitude) { return latitude * 0.1 + static_cast<double>(hours); }) +
                             messageOf(sample, grid, onPressure("w", level, hours), always(-1.0)) +
                             messageOf(sample, grid, onPressure("z", level, hours),
                                       always(9.80665 * (level == 500 ? 5000.0 : 1000.0)));
                }
            const osg::ref_ptr<WindField> field = load(bytes);
            ASSERT_EQ(said, "");
            EXPECT_TRUE(isNear(field->sample({-5, 47, 1000}), {-0.5, 4.7, 0.096}, 0.005)) << sample << isUsual;
            EXPECT_TRUE(isNear(field->sample({123, -32, 3000}, 7200.0), {18.45, -1.2, 0.122}, 0.005))
                << sample << isUsual;
        }
}

TEST_F(Grib, LevelsThatComeLessOftenAreInterpolatedInTime) {
    std::string bytes;
    for (const long hours : {0L, 1L, 2L, 3L, 4L}) {
        bytes +=
            plain({{"shortName", "10u"}, {"step", hours}}, 2.0) + plain({{"shortName", "10v"}, {"step", hours}}, 0.0);
        if (hours % 3 == 0)
            bytes += plain(onPressure("u", 250, hours), 30.0 + static_cast<double>(hours)) +
                     plain(onPressure("v", 250, hours), 0.0);
    }
    const osg::ref_ptr<WindField> field = load(bytes);
    EXPECT_NEAR(field->sample({10, 45, 11000}, 3600.0).x(), 31.0, 1e-3);
    EXPECT_NEAR(field->sample({10, 45, 11000}, 4 * 3600.0).x(), 33.0, 1e-3);
}

TEST_F(Grib, TheGroundsGeopotentialIsNotTakenForTheTopModelLevels) {
    const auto onModel = [](const char* name, long level) {
        return plain({{"typeOfLevel", "hybrid"}, {"level", level}, {"shortName", name}}, 5.0);
    };
    EXPECT_FALSE(load(onModel("u", 1) + onModel("v", 1) + onModel("z", 1) + onModel("u", 137) + onModel("v", 137)));
    EXPECT_THAT(said, HasSubstr("does not give their heights"));
}

TEST_F(Grib, TheWindNearTheGroundTakesThePlaceOfLevelsThatAreMissingOrBelowIt) {
    const Keys grid = regularGrid(0.0, true);
    const auto make = [&](const Keys& field, const ValueAt& value) {
        return messageOf("regular_ll_pl_grib2", grid, field, value);
    };
    std::string bytes = make({{"shortName", "10u"}}, always(2.0)) + make({{"shortName", "10v"}}, always(0.0)) +
                        make({{"typeOfLevel", "surface"}, {"shortName", "orog"}},
                             [](double longitude, double) { return longitude > 0.0 ? 2000.0 : 0.0; });
    for (const long level : {850L, 700L})
        bytes += make(onPressure("u", level),
                      [=](double, double latitude) {
                          return level == 700 ? 12.0 : latitude < 0.0 ? missingInGrib : 40.0;
                      }) +
                 make(onPressure("v", level), always(0.0)) +
                 make(onPressure("gh", level), always(level == 700 ? 3010.0 : 1500.0));
    const osg::ref_ptr<WindField> field = load(bytes);
    ASSERT_EQ(said, "");
    EXPECT_NEAR(field->sample({-50, 50, 10}).x(), 2.0, 0.01);
    EXPECT_NEAR(field->sample({-50, 50, 1500}).x(), 40.0, 0.01);
    EXPECT_NEAR(field->sample({-50, -50, 1510}).x(), 7.0, 0.01);
    EXPECT_NEAR(field->sample({50, 50, 1500}).x(), 2.0, 0.01);
    EXPECT_NEAR(field->sample({50, 50, 2510}).x(), 7.0, 0.01);
}

/// On a conic projection the grid's north is turned from the true one by the cone's constant times the longitude.
TEST_F(Grib, WindsThatFollowAProjectedGridAreTurnedToEastAndNorth) {
    const Keys size{{"Nx", 60L},
                    {"Ny", 50L},
                    {"DxInMetres", 80000.0},
                    {"DyInMetres", 80000.0},
                    {"iScansNegatively", 0L},
                    {"jScansPositively", 1L},
                    {"shapeOfTheEarth", 6L}};
    const Keys lambert{{"LoVInDegrees", 265.0},
                       {"LaDInDegrees", 40.0},
                       {"Latin1InDegrees", 40.0},
                       {"Latin2InDegrees", 40.0},
                       {"latitudeOfFirstGridPointInDegrees", 22.0},
                       {"longitudeOfFirstGridPointInDegrees", 240.0}};
    const Keys polar{{"orientationOfTheGridInDegrees", 265.0},
                     {"LaDInDegrees", 60.0},
                     {"latitudeOfFirstGridPointInDegrees", 60.0},
                     {"longitudeOfFirstGridPointInDegrees", 220.0}};
    for (const bool isPolar : {false, true})
        for (const long followsGrid : {0L, 1L}) {
            Keys grid{{"gridType", isPolar ? "polar_stereographic" : "lambert"}};
            for (const Keys* more : {&size, isPolar ? &polar : &lambert})
                grid.insert(grid.end(), more->begin(), more->end());
            grid.emplace_back("resolutionAndComponentFlags", 8 * followsGrid);
            const auto turnAt = [&](double longitude) {
                return static_cast<double>(followsGrid) * (isPolar ? 1.0 : std::sin(osg::DegreesToRadians(40.0))) *
                       osg::DegreesToRadians(longitude + 95.0);
            };
            const osg::ref_ptr<WindField> field = load(
                messageOf("GRIB2", grid, onPressure("u", 500),
                          [&](double longitude, double latitude) { return latitude * std::cos(turnAt(longitude)); }) +
                messageOf("GRIB2", grid, onPressure("v", 500),
                          [&](double longitude, double latitude) { return latitude * std::sin(turnAt(longitude)); }));
            ASSERT_EQ(said, "");
            for (const osg::Vec3d& place : isPolar ? std::vector<osg::Vec3d>{{-130, 68, 0}, {60, 80, 0}, {179, 75, 0}}
                                                   : std::vector<osg::Vec3d>{{-115, 30, 0}, {-75, 52, 0}}) {
                EXPECT_TRUE(field->covers(place));
                EXPECT_TRUE(isNear(field->sample(place), {place.y(), 0, 0}, 0.15)) << isPolar << followsGrid;
            }
            EXPECT_FALSE(field->covers({-128, 24, 0}));
        }
}

/// The grid's equator is a great circle that reaches 50 degrees north at 10 east, so it crosses the true one at 50
/// degrees.
TEST_F(Grib, ARotatedGridLiesWhereItsPoleSaysInBothEditions) {
    const Keys grid{{"gridType", "rotated_ll"},
                    {"latitudeOfSouthernPoleInDegrees", -40.0},
                    {"longitudeOfSouthernPoleInDegrees", 10.0},
                    {"Ni", 101L},
                    {"Nj", 11L},
                    {"iDirectionIncrementInDegrees", 1.0},
                    {"jDirectionIncrementInDegrees", 1.0},
                    {"latitudeOfFirstGridPointInDegrees", 5.0},
                    {"latitudeOfLastGridPointInDegrees", -5.0},
                    {"longitudeOfFirstGridPointInDegrees", 0.0},
                    {"longitudeOfLastGridPointInDegrees", 100.0},
                    {"resolutionAndComponentFlags", 0L},
                    {"ijDirectionIncrementGiven", 1L},
                    {"uvRelativeToGrid", 1L}};
    for (const char* edition : {"GRIB1", "GRIB2"}) {
        const osg::ref_ptr<WindField> field =
            load(messageOf(edition, grid, onPressure("u", 500), [](double, double) { return 10.0; }) +
                 messageOf(edition, grid, onPressure("v", 500), [](double, double) { return 0.0; }));
        ASSERT_EQ(said, "");
        const double angle = osg::DegreesToRadians(50.0);
        EXPECT_TRUE(isNear(field->sample({100, 0, 0}), {10.0 * std::cos(angle), -10.0 * std::sin(angle), 0}, 0.1))
            << edition;
        EXPECT_TRUE(field->covers({12, 50, 0}) && !field->covers({12, 0, 0})) << edition;
    }
}

TEST_F(Grib, WhatCannotGiveTheRightWindIsRefusedWithItsCause) {
    const std::string winds = plain(onPressure("u", 500), 1.0) + plain(onPressure("v", 500), 1.0);
    const auto onModelLevel = [](const char* name) {
        return plain({{"typeOfLevel", "hybrid"}, {"level", 3L}, {"shortName", name}}, 1.0);
    };
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {plain(onPressure("t", 500), 250.0) + plain(onPressure("r", 500), 50.0), "it holds 'r', 't'"},
             {plain(onPressure("u", 500), 1.0), "at 500 hPa it has the U wind but not the V"},
             {winds + plain(onPressure("u", 500), 2.0), "ensemble"},
             {winds + messageOf("regular_ll_pl_grib2", regularGrid(5.0, true), onPressure("gh", 500), always(1.0)),
              "another grid"},
             {onModelLevel("u") + onModelLevel("v"), "model's own levels"},
             {winds + winds.substr(0, 100), "cut short"},
             {"", "neither GRIB nor NetCDF"},
             {"<html>404</html>", "neither GRIB nor NetCDF"}}) {
        EXPECT_FALSE(load(bytes)) << cause;
        EXPECT_THAT(said, HasSubstr("model.t00z.f000: error: "));
        EXPECT_THAT(said, HasSubstr(cause));
    }
    EXPECT_TRUE(
        load("TTAA00 KWBC 151200\r\r\n" + winds + plain(onPressure("u", 850), 3.0) + plain(onPressure("v", 850), 1.0)));
    EXPECT_THAT(said, HasSubstr("warning: it gives no heights for its pressure levels"));
    EXPECT_TRUE(osgDB::readRefFile<WindField>(folder.write("winds.GRB2", winds)));
    EXPECT_TRUE(dynamic_cast<WindField*>(loadFile(folder / "winds.GRB2").object.get()));
}

TEST_F(Grib, TheToolPrintsAWindAndRendersInAField) {
    const auto tool = [&](const std::string& arguments) {
        return runScript(folder, "env -u DISPLAY '" BUILD_DIR "/bin/particletool' " + arguments);
    };
    Keys region = regularGrid(0.0, false);
    region.insert(region.end(), {{"Ni", 3L}, {"longitudeOfLastGridPointInDegrees", 20.0}});
    folder.write("f.grib2", messageOf("regular_ll_pl_grib2", region, onPressure("u", 500),
                                      [](double longitude, double) { return longitude; }) +
                                messageOf("regular_ll_pl_grib2", region, onPressure("v", 500), always(0.0)));
    EXPECT_EQ(tool("wind f.grib2 --at '-45 15 0'").out, "{\"east\":15.0,\"north\":0.0,\"up\":0.0}\n");
    EXPECT_THAT(tool("wind f.grib2 --at '15 45 0'").error, HasSubstr("no winds at '15 45 0'"));
    EXPECT_EQ(tool("wind f.grib2 --at '95 15 0'").status, 2);
    EXPECT_THAT(tool("wind absent.nc --at '0 0 0'").error, HasSubstr("absent.nc: error: no such file"));
    const Outcome rendered =
        tool("render effects/smoke.osgt --wind-file f.grib2 --at '0 8 0' --size 16x16 -o p.png --dump p.csv");
    EXPECT_EQ(rendered.error, "");
    EXPECT_EQ(tool("render effects/smoke.osgt --wind '0 0 0' --size 16x16 -o p.png --dump still.csv").status, 0);
    EXPECT_NE(readText(folder / "p.csv"), readText(folder / "still.csv"));
}

TEST_F(Grib, ARealForecastHasTheValuesThatItsSourceStates) {
    const char* const corpus = std::getenv("OSGPARTICLELESSON_CORPUS");
    if (!corpus) GTEST_SKIP() << "set OSGPARTICLELESSON_CORPUS to a folder with wind/; see docs/importing.md";
    const LoadResult loaded = loadWindField(std::string(corpus) + "/wind/gfs.t12z.pgrbf120.2p5deg.grib2");
    ASSERT_EQ(toString(loaded.diagnostics), "");
    for (const auto& [place, wind] : std::map<osg::Vec3d, osg::Vec2d>{
             {{10, 45, 10455}, {10.2, -18.5}}, {{10, 45, 1553}, {-0.58, -3.6}}, {{-140, 35, 10}, {2.33, 8.59}}}) {
        const osg::Vec3d found = static_cast<WindField&>(*loaded.object).sample(place);
        EXPECT_TRUE(isNear({found.x(), found.y(), 0.0}, {wind, 0.0}, 0.02));
    }
}

} // namespace
} // namespace tests
