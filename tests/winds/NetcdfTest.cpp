#include "support/Shell.h"

#include <osgParticleLesson/WindField.h>

namespace tests {
namespace {

class Netcdf : public testing::Test {
protected:
    /// Makes a file from CDL with netCDF's own ncgen, and cuts that many bytes off its end.
    osg::ref_ptr<WindField> load(const std::string& cdl, const std::string& kind = "nc4", int cut = 0) {
        folder.write("in.cdl", "netcdf in {\n" + cdl + "}\n");
        EXPECT_EQ(
            runScript(folder, "ncgen -k " + kind + " -o in.nc in.cdl && truncate -s -" + std::to_string(cut) + " in.nc")
                .error,
            "");
        const LoadResult loaded = loadWindField(folder / "in.nc");
        said = toString(loaded.diagnostics);
        return dynamic_cast<WindField*>(loaded.object.get());
    }

    /// One level of two by two points, with these dimensions and variables besides.
    static std::string square(const std::string& dimensions, const std::string& variables, const std::string& data) {
        return "dimensions: lon = 2; lat = 2; " + dimensions +
               R"( variables: float lon(lon); lon:units = "degrees_east"; float lat(lat); lat:units = "degrees_north";)" +
               variables + " data: lon = -10, 10; lat = 40, 50; " + data;
    }

    TemporaryFolder folder;
    std::string said;
};

TEST_F(Netcdf, AReanalysisIsUnpackedWithItsHeightsTimesAndMissingValues) {
    const std::string cdl = R"(
        dimensions: longitude = 2; latitude = 2; level = 2; time = UNLIMITED;
        variables: float longitude(longitude); longitude:units = "degrees_east"; float latitude(latitude); latitude:units = "degrees_north";
          int level(level); level:units = "millibars"; int time(time); time:units = "hours since 1900-01-01 00:00:00.0";
          short u(time, level, latitude, longitude); u:scale_factor = 0.5; u:add_offset = 10.; u:_FillValue = -32767s; u:units = "m s**-1"; u:standard_name = "eastward_wind";
          float v(time, level, latitude, longitude); v:units = "knots"; v:standard_name = "northward_wind";
          float z(time, level, latitude, longitude); z:units = "m**2 s**-2"; z:standard_name = "geopotential";
        data: longitude = 350, 355; latitude = 50, 40; level = 500, 850; time = 1000000, 1000006;
          u = 0, 2, 4, 6, -32767, 12, 14, 16, 20, 22, 24, 26, 30, 32, 34, 36; v = 0, 0, 0, 0, 36, 36, 36, 36, 0, 0, 0, 0, 0, 0, 0, 0;
          z = 49033.25, 49033.25, 49033.25, 49033.25, 9806.65, 9806.65, 9806.65, 9806.65,
              49033.25, 49033.25, 49033.25, 49033.25, 9806.65, 9806.65, 9806.65, 9806.65; )";
    for (const char* kind : {"nc3", "nc6", "nc4"}) {
        const osg::ref_ptr<WindField> field = load(cdl, kind);
        ASSERT_EQ(said, "");
        EXPECT_TRUE(isNear(field->sample({-5, 40, 1000}), {18.0, 18.52, 0}, 1e-3));
        EXPECT_TRUE(isNear(field->sample({-10, 50, 1000}), {10.0, 0, 0}, 1e-3));
        EXPECT_TRUE(isNear(field->sample({-5, 50, 5000}, 3 * 3600.0), {16.0, 0, 0}, 1e-3));
        EXPECT_FALSE(load(cdl, kind, 4));
        EXPECT_THAT(said, HasSubstr(std::string(kind) == "nc4" ? "cannot read it" : "cut short"));
    }
}

TEST_F(Netcdf, SurfaceWindsNeedNoStandardNamesAndAxesMayBeSwappedOrUneven) {
    osg::ref_ptr<WindField> field =
        load(square("", R"(float u10(lon, lat); u10:units = "m/s"; float v10(lon, lat); v10:units = "m/s";)",
                    "u10 = 1, 2, 3, 4; v10 = 0, 0, 0, 0;"));
    ASSERT_EQ(said, "");
    EXPECT_EQ(field->sample({-10, 50, 0}).x(), 2.0);
    field = load(
        R"(dimensions: x = 3; y = 1; z = 2; variables: float x(x); x:units = "km"; float y(y); y:units = "m"; float z(z); z:units = "m"; z:positive = "up";
                    float a(z, y, x); a:units = "m s-1"; a:standard_name = "x_wind"; float b(z, y, x); b:units = "m s-1"; b:standard_name = "y_wind";
                    data: x = 0, 1, 4; y = 0; z = 2, 12; a = 0, 1, 4, 0, 3, 12; b = 0, 0, 0, 0, 0, 0;)");
    ASSERT_EQ(said, "");
    EXPECT_FALSE(field->isGeographic());
    EXPECT_NEAR(field->sample({2500, 0, 7}).x(), 5.0, 1e-3);
}

TEST_F(Netcdf, ValuesOutsideTheValidLimitsAreMissing) {
    for (const std::string limits : {"u:valid_min = -200s; u:valid_max = 200s;", "u:valid_range = -100.f, 100.f;"}) {
        const osg::ref_ptr<WindField> field = load(square(
            "",
            R"(short u(lat, lon); u:scale_factor = 0.5f; u:units = "meter/second"; float v(lat, lon); v:units = "m/s";)" +
                limits,
            "u = -999, 180, 180, 202; v = 0, 0, 0, 0;"));
        ASSERT_EQ(said, "");
        EXPECT_EQ(field->sample({-10, 40, 0}).x(), 90.0);
        EXPECT_EQ(field->sample({10, 50, 0}).x(), 90.0);
    }
}

TEST_F(Netcdf, HeightsAreMeasuredFromWhatTheFileMeans) {
    const auto eastAt2000 = [&](const std::string& variables, const std::string& data) {
        const osg::ref_ptr<WindField> field = load(square(
            "lev = 2;",
            R"(float lev(lev); lev:units = "m"; float u(lev, lat, lon); u:units = "m/s"; float v(lev, lat, lon); v:units = "m/s";)" +
                variables,
            "lev = 1000, 2000; u = 5, 5, 5, 5, 30, 30, 30, 30; v = 0, 0, 0, 0, 0, 0, 0, 0;" + data));
        return field->sample({0, 45, 2000}).x();
    };
    const auto height = [](const std::string& name, const std::string& standard) {
        return "float " + name + "(lat, lon); " + name + ":units = \"m\"; " + name + ":standard_name = \"" + standard +
               "\";";
    };
    const std::string ground = height("orog", "surface_altitude");
    const std::string groundData = "orog = 1000, 1000, 1000, 1000;";
    EXPECT_EQ(eastAt2000(ground + height("z", "geopotential_height"), groundData + "z = 9, 9, 9, 9;"), 5.0);
    EXPECT_EQ(eastAt2000(ground + R"(lev:long_name = "Height above mean sea level";)", groundData), 30.0);
    EXPECT_EQ(eastAt2000(height("z500", "geopotential_height"), "z500 = 5600, 5600, 5600, 5600;"), 30.0);
    EXPECT_EQ(eastAt2000(height("z", "geopotential_height"), "z = 1000, 1000, 1000, 1000;"), 5.0);
    EXPECT_THAT(said, HasSubstr("'z' has no level, so it is taken as the height of the ground"));
}

TEST_F(Netcdf, AHoleInTheTopLevelTakesItsNeighboursWind) {
    const osg::ref_ptr<WindField> field = load(square(
        "isobaric = 2;",
        R"(float isobaric(isobaric); isobaric:units = "Pa"; float u-component_of_wind_isobaric(isobaric, lat, lon); u-component_of_wind_isobaric:units = "m/s";
            float v-component_of_wind_isobaric(isobaric, lat, lon); v-component_of_wind_isobaric:units = "m/s";)",
        "isobaric = 25000, 85000; u-component_of_wind_isobaric = _, 50, 50, 50, 5, 5, 5, 5; "
        "v-component_of_wind_isobaric = 0, 0, 0, 0, 0, 0, 0, 0;"));
    ASSERT_TRUE(field) << said;
    EXPECT_EQ(field->sample({-10, 40, 11000}).x(), 50.0);
}

/// The grid's X axis points north-east on the equator.
TEST_F(Netcdf, WindsAlongACurvilinearGridAreTurned) {
    const auto cdlOf = [](const char* u, const char* v) {
        return std::string(
                   R"(dimensions: x = 2; y = 2; variables: float lon(y, x); lon:units = "degrees_east"; float lat(y, x); lat:units = "degrees_north";
            float u(y, x); u:units = "m/s"; u:coordinates = "lon lat"; float v(y, x); v:units = "m/s"; v:coordinates = "lon lat"; u:standard_name = ")") +
               u + "\"; v:standard_name = \"" + v +
               "\"; data: lon = 180, -179, 179, 180; lat = -1, 0, 0, 1; u = 2, 2, 2, 2; v = 0, 0, 0, 0;";
    };
    EXPECT_TRUE(
        isNear(load(cdlOf("x_wind", "y_wind"))->sample({180, 0, 0}), {std::sqrt(2.0), std::sqrt(2.0), 0}, 0.01));
    EXPECT_TRUE(isNear(load(cdlOf("eastward_wind", "northward_wind"))->sample({180, 0, 0}), {2, 0, 0}, 0.01));
    EXPECT_FALSE(load(cdlOf("", "")));
    EXPECT_THAT(said, HasSubstr("follows the grid or the compass"));
}

TEST_F(Netcdf, WhatCannotGiveTheRightWindIsRefusedWithItsCause) {
    const std::string v = R"(float v(lat, lon); v:units = "m/s";)";
    for (
        const auto& [cdl, cause] : std::vector<std::pair<std::string, std::string>>{
            {square("", "float t2m(lat, lon); float msl(lat, lon);", ""), "it holds 'msl', 't2m'"},
            {square("", R"(float u(lat, lon); u:units = "beaufort";)" + v, ""), "'beaufort'"},
            {square("number = 3;", R"(float u(number, lat, lon); u:units = "m/s";)" + v, ""),
             "3 values along 'number'"},
            {square("", R"(float u(lat, lon); u:units = "m/s";)" + v, ""), "all its values are missing"},
            {square("a = 1; b = 1;",
                    R"(int a(a); a:units = "hours since 2020-01-01"; int b(b); b:units = "hours since 1900-01-01";
                  float u(a, lat, lon); u:units = "m/s"; float v(b, lat, lon); v:units = "m/s";)",
                    "a = 0; b = 0;"),
             "counts time from '1900-01-01'"},
            {square(
                 "",
                 R"(lon:standard_name = "grid_longitude"; lat:standard_name = "grid_latitude"; float u(lat, lon); u:grid_mapping = "pole";)",
                 ""),
             "projected grid"},
            {R"(dimensions: x = 2; y = 2; variables: float x(x); float y(y); float u(y, x); u:grid_mapping = "crs";)",
             "projected grid"},
            {"dimensions: a = 90000; b = 90000; variables: float a(a); a:units = \"degrees_east\"; float b(b); "
             "b:units = \"degrees_north\"; float u(b, a);",
             "more than 67108864"}}) {
        EXPECT_FALSE(load(cdl)) << cause;
        EXPECT_THAT(said, HasSubstr(cause));
    }
}

} // namespace
} // namespace tests
