#pragma once

#include "forecasts/Forecast.h"

namespace osgParticleLesson::forecasts {

/// An open NetCDF file, with the CF conventions for packed and missing values. Its functions throw Refusal.
class NetcdfFile {
public:
    struct Variable {
        /// Empty text if it has no such attribute.
        std::string text(const char* attribute) const;
        std::vector<double> numbers(const char* attribute) const;

        /// Unpacked values, with NaN for missing ones. `counts` are taken from `starts` on, in each dimension.
        std::vector<double> read(const std::vector<std::size_t>& starts, const std::vector<std::size_t>& counts) const;
        std::vector<double> readAll() const { return read(std::vector<std::size_t>(shape.size()), shape); }

        int file, id, type;
        std::string name;
        std::vector<int> dimensions;
        std::vector<std::size_t> shape;
    };

    explicit NetcdfFile(const std::string& path);
    NetcdfFile(const NetcdfFile&) = delete;
    NetcdfFile& operator=(const NetcdfFile&) = delete;
    ~NetcdfFile();

    const std::vector<Variable>& variables() const { return _variables; }
    const Variable* find(const std::string& name) const; ///< Null if there is none.
    std::string nameOfDimension(int dimension) const;

private:
    void listVariables();
    std::size_t findLeastSize() const;

    int _id = -1;
    std::vector<Variable> _variables;
};

} // namespace osgParticleLesson::forecasts
