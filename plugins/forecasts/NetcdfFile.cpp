#include "forecasts/NetcdfFile.h"

#include <osgParticleLesson/internal/Paths.h>

#include <netcdf.h>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::forecasts {
namespace {

using NetcdfName = std::array<char, NC_MAX_NAME + 1>;

void checkNetcdf(int status) {
    if (status != NC_NOERR) throw Refusal(std::string("netCDF cannot read it: ") + nc_strerror(status));
}

std::size_t bytesOfType(int file, nc_type type) {
    std::size_t bytes = 0;
    checkNetcdf(nc_inq_type(file, type, nullptr, &bytes));
    return bytes;
}

/// What a variable with no _FillValue has where nothing was written.
std::vector<double> defaultFillOf(nc_type type) {
    if (type == NC_SHORT) return {NC_FILL_SHORT};
    if (type == NC_INT) return {NC_FILL_INT};
    return type == NC_FLOAT || type == NC_DOUBLE ? std::vector<double>{NC_FILL_DOUBLE} : std::vector<double>();
}

} // namespace

std::string NetcdfFile::Variable::text(const char* attribute) const {
    nc_type own = NC_NAT;
    std::size_t length = 0;
    if (nc_inq_att(file, id, attribute, &own, &length) != NC_NOERR) return {};
    if (char* whole = nullptr; own == NC_STRING && length == 1) {
        checkNetcdf(nc_get_att_string(file, id, attribute, &whole));
        std::string text = whole ? whole : "";
        nc_free_string(1, &whole);
        return text;
    }
    std::string text(own == NC_CHAR ? length : 0, '\0');
    if (!text.empty()) checkNetcdf(nc_get_att_text(file, id, attribute, text.data()));
    return text.substr(0, text.find_last_not_of(std::string_view(" \0", 2)) + 1);
}

std::vector<double> NetcdfFile::Variable::numbers(const char* attribute) const {
    std::size_t length = 0;
    if (nc_inq_attlen(file, id, attribute, &length) != NC_NOERR) return {};
    std::vector<double> values(length);
    if (nc_get_att_double(file, id, attribute, values.data()) != NC_NOERR)
        throw Refusal("the " + std::string(attribute) + " of its " + name + " is not a number");
    return values;
}

std::vector<double> NetcdfFile::Variable::read(const std::vector<std::size_t>& starts,
                                               const std::vector<std::size_t>& counts) const {
    double count = 1.0;
    for (const std::size_t each : counts) count *= static_cast<double>(each);
    if (count > WindField::mostPoints)
        throw Refusal("its " + name + " has over " + std::to_string(WindField::mostPoints) + " points");
    std::vector<double> values(static_cast<std::size_t>(count));
    checkNetcdf(nc_get_vara_double(file, id, starts.data(), counts.data(), values.data()));

    const auto firstOf = [&](const char* attribute, double otherwise) {
        const std::vector<double> given = numbers(attribute);
        return given.empty() ? otherwise : given[0];
    };
    std::vector<double> fills = numbers("_FillValue");
    if (fills.empty()) fills = defaultFillOf(type);
    for (const double each : numbers("missing_value")) fills.push_back(each);

    const double wrap =
        text("_Unsigned") == "true" ? std::ldexp(1.0, 8 * static_cast<int>(bytesOfType(file, type))) : 0.0;
    const double scale = firstOf("scale_factor", 1.0);
    const double offset = firstOf("add_offset", 0.0);

    // Some files state the limits of unpacked values, in another type than the variable's.
    const auto unpack = [&](double value) { return (value < 0.0 ? value + wrap : value) * scale + offset; };
    const auto limitOf = [&](const char* attribute, std::size_t index) {
        const std::vector<double> given = numbers(attribute);
        nc_type own = NC_NAT;
        if (index >= given.size() || nc_inq_atttype(file, id, attribute, &own) != NC_NOERR) return std::nan("");
        return own != type && (own == NC_FLOAT || own == NC_DOUBLE) ? given[index] : unpack(given[index]);
    };
    double least = std::fmax(limitOf("valid_range", 0), limitOf("valid_min", 0));
    double most = std::fmin(limitOf("valid_range", 1), limitOf("valid_max", 0));
    if (scale < 0.0 && !(least <= most)) std::swap(least, most);
    for (double& value : values) {
        const auto isFill = [&](double fill) {
            return value == fill || (type == NC_FLOAT && value == static_cast<float>(fill));
        };
        value = std::any_of(fills.begin(), fills.end(), isFill) ? std::nan("") : unpack(value);
        if (value < least || value > most) value = std::nan("");
    }
    return values;
}

/// An absolute path is never taken for a server's address.
NetcdfFile::NetcdfFile(const std::string& path) {
    const std::filesystem::path whole = std::filesystem::absolute(internal::toPath(path));
    checkNetcdf(nc_open(internal::fromPath(whole).c_str(), NC_NOWRITE, &_id));
    try {
        listVariables();
        if (std::filesystem::file_size(whole) < findLeastSize()) throw Refusal("it is cut short");
    } catch (...) {
        nc_close(_id);
        throw;
    }
}

NetcdfFile::~NetcdfFile() { nc_close(_id); }

void NetcdfFile::listVariables() {
    int count = 0;
    checkNetcdf(nc_inq_nvars(_id, &count));
    for (int id = 0; id < count; ++id) {
        Variable variable{_id, id, NC_NAT, {}, {}, {}};
        NetcdfName name{};
        int rank = 0;
        checkNetcdf(nc_inq_var(_id, id, name.data(), &variable.type, &rank, nullptr, nullptr));
        variable.name = name.data();
        variable.dimensions.resize(rank);
        checkNetcdf(nc_inq_vardimid(_id, id, variable.dimensions.data()));
        for (const int dimension : variable.dimensions)
            checkNetcdf(nc_inq_dimlen(_id, dimension, &variable.shape.emplace_back()));
        _variables.push_back(std::move(variable));
    }
}

/// The bytes that the header and the data of a classic file take. The library reads zeros beyond such a file's end.
std::size_t NetcdfFile::findLeastSize() const {
    int format = 0;
    int dimensions = 0;
    checkNetcdf(nc_inq_format(_id, &format));
    checkNetcdf(nc_inq_ndims(_id, &dimensions));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return 0;
    const auto padded = [](std::size_t bytes) { return (bytes + 3) / 4 * 4; };
    const auto attributesOf = [&](int variable) {
        std::size_t bytes = 8;
        NetcdfName name{};
        for (int index = 0; nc_inq_attname(_id, variable, index, name.data()) == NC_NOERR; ++index) {
            nc_type type = NC_NAT;
            std::size_t length = 0;
            checkNetcdf(nc_inq_att(_id, variable, name.data(), &type, &length));
            bytes += 12 + padded(std::string_view(name.data()).size()) + padded(length * bytesOfType(_id, type));
        }
        return bytes;
    };
    std::size_t bytes = 24 + attributesOf(NC_GLOBAL);
    for (int dimension = 0; dimension < dimensions; ++dimension) bytes += 8 + padded(nameOfDimension(dimension).size());
    for (const Variable& variable : _variables) {
        std::size_t data = bytesOfType(_id, variable.type);
        for (const std::size_t length : variable.shape) data *= length;
        bytes += (format == NC_FORMAT_CLASSIC ? 20 : 24) + padded(variable.name.size()) + 4 * variable.shape.size() +
                 attributesOf(variable.id) + data;
    }
    return bytes;
}

const NetcdfFile::Variable* NetcdfFile::find(const std::string& name) const {
    const auto found =
        std::find_if(_variables.begin(), _variables.end(), [&](const Variable& each) { return each.name == name; });
    return found == _variables.end() ? nullptr : &*found;
}

std::string NetcdfFile::nameOfDimension(int dimension) const {
    NetcdfName name{};
    checkNetcdf(nc_inq_dimname(_id, dimension, name.data()));
    return name.data();
}

} // namespace osgParticleLesson::forecasts
