#include "io/WindText.h"

#include "base/Text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace osgParticleLesson {
namespace {

/// A line that goes on from the last must start with a number, so a missing value is written as one that no wind has.
constexpr float missingInText = -999999.0F;

float floatOrMissing(double number) { return number == missingInText ? std::nanf("") : static_cast<float>(number); }

template <typename Number>
void appendNumbers(std::string& text, const char* name, const Number* numbers, std::size_t count) {
    constexpr std::size_t numbersPerLine = 12;
    text += name;
    for (std::size_t index = 0; index < count; ++index) {
        std::array<char, 32> digits{' '};
        if (index > 0 && index % numbersPerLine == 0) text += '\n';
        const Number number = std::isnan(numbers[index]) ? missingInText : numbers[index];
        text.append(digits.data(), std::to_chars(&digits[1], digits.data() + digits.size(), number).ptr);
    }
    text += '\n';
}

/// Reads the statements of one field.
class WindReader {
public:
    explicit WindReader(BodyReader& body) : _body(body) {}

    void read(WindField& field) {
        for (const Statement& statement : _body.statements()) take(statement, field);
        if (_hasFailed) return;
        const auto hasAny = [&](std::initializer_list<std::string_view> names) {
            return std::any_of(names.begin(), names.end(),
                               [&](std::string_view name) { return _given.count(name) > 0; });
        };
        const bool isLocal = hasAny({"x", "y"});
        _grid.isGeographic = hasAny({"longitudes", "latitudes"});
        const bool isGrid = isLocal || _grid.isGeographic || hasAny({"times", "heights", "velocities"});
        if (isLocal && _grid.isGeographic)
            return _body.fail(_body.firstLine(), "a grid has x and y, or longitudes and latitudes, and not both");
        if (isGrid && !_layers.empty())
            return _body.fail(_body.firstLine(), "a WindField has layers or a grid, and not both");
        for (const Diagnostic& each : isGrid ? field.setGrid(_grid) : field.setLayers(_layers))
            _body.fail(_body.firstLine(), each.message);
    }

private:
    void fail(const Statement& statement, const std::string& why) {
        _hasFailed = true;
        _body.fail(statement.line, std::string(statement.name) + ": " + why);
    }

    template <typename Add> void forEachNumber(const Statement& statement, const Add& add) {
        constexpr std::string_view spaces = " \t\r\n";
        const std::string_view text = statement.arguments;
        for (std::size_t start = 0; (start = text.find_first_not_of(spaces, start)) < text.size();) {
            const std::string_view word = text.substr(start, text.find_first_of(spaces, start) - start);
            start += word.size();
            const std::optional<double> number = parseNumber(word);
            if (!number) return fail(statement, cite(word) + " is not a finite number");
            add(*number);
        }
    }

    /// `form` names them, for the error.
    std::array<double, 4> fewNumbers(const Statement& statement, std::size_t count, const char* form) {
        std::array<double, 4> numbers{};
        std::size_t found = 0;
        forEachNumber(statement, [&](double number) { numbers.at(std::min(found++, numbers.size() - 1)) = number; });
        if (found != count && !_hasFailed) fail(statement, std::string("it takes ") + form);
        return numbers;
    }

    WindGrid::Axis axisOf(const Statement& statement) {
        const auto [first, step, count, unused] = fewNumbers(statement, 3, "FIRST STEP COUNT");
        if (count != std::floor(count) || count < 0.0 || count > WindField::mostPoints)
            fail(statement, "its count is no number of points");
        return {first, step, _hasFailed ? 1U : static_cast<unsigned int>(count)};
    }

    void readVelocities(const Statement& statement) {
        int part = 0;
        forEachNumber(statement, [&](double number) {
            (part == 0 ? _grid.velocities.emplace_back() : _grid.velocities.back())[part] = floatOrMissing(number);
            part = (part + 1) % 3;
        });
        if (part != 0) fail(statement, "it needs three numbers for each point");
    }

    void take(const Statement& statement, WindField& field) {
        const std::string_view name = statement.name;
        if (statement.hasBlock) return fail(statement, "it takes numbers, not braces");
        if (!_given.insert(name).second && name != "layer") return fail(statement, "it is given twice");
        if (name == "layer") {
            const auto [height, east, north, up] = fewNumbers(statement, 4, "HEIGHT EAST NORTH UP");
            _layers.push_back({height, {east, north, up}});
        } else if (name == "x" || name == "longitudes") {
            _grid.x = axisOf(statement);
        } else if (name == "y" || name == "latitudes") {
            _grid.y = axisOf(statement);
        } else if (name == "times") {
            forEachNumber(statement, [&](double time) { _grid.times.push_back(time); });
        } else if (name == "heights") {
            forEachNumber(statement, [&](double height) { _grid.heights.push_back(floatOrMissing(height)); });
        } else if (name == "velocities") {
            readVelocities(statement);
        } else if (name == "origin") {
            const auto [longitude, latitude, height, unused] = fewNumbers(statement, 3, "LONGITUDE LATITUDE HEIGHT");
            field.setOrigin({longitude, latitude, height});
            if (!field.getOrigin()) fail(statement, "it is not on the globe");
        } else if (name == "startTime") {
            field.setStartTime(fewNumbers(statement, 1, "SECONDS")[0]);
        } else {
            _hasFailed = true;
            _body.fail(statement.line, describeUnknown("field", name,
                                                       {"layer", "x", "y", "longitudes", "latitudes", "times",
                                                        "heights", "velocities", "origin", "startTime"}));
        }
    }

    BodyReader& _body;
    std::vector<WindLayer> _layers;
    WindGrid _grid;
    std::set<std::string_view> _given;
    bool _hasFailed = false;
};

/// Whether layers can say all of it.
bool isPlainProfile(const WindGrid& grid) {
    const auto isDefault = [](const WindGrid::Axis& axis) {
        return axis.first == 0.0 && axis.step == 1.0 && axis.count == 1;
    };
    return !grid.isGeographic && grid.times.empty() && isDefault(grid.x) && isDefault(grid.y);
}

void appendGrid(std::string& text, const WindGrid& grid) {
    const auto appendAxis = [&](const char* name, const WindGrid::Axis& axis) {
        appendNumbers(text, name, osg::Vec3d(axis.first, axis.step, axis.count).ptr(), 3);
    };
    appendAxis(grid.isGeographic ? "longitudes" : "x", grid.x);
    appendAxis(grid.isGeographic ? "latitudes" : "y", grid.y);
    if (!grid.times.empty()) appendNumbers(text, "times", grid.times.data(), grid.times.size());
    appendNumbers(text, "heights", grid.heights.data(), grid.heights.size());
    appendNumbers(text, "velocities", reinterpret_cast<const float*>(grid.velocities.data()),
                  3 * grid.velocities.size());
}

} // namespace

void readInto(BodyReader& body, WindField& field) { WindReader(body).read(field); }

void writeOut(osgDB::OutputStream& stream, const WindField& field) {
    std::string text;
    if (const std::optional<osg::Vec3d> origin = field.getOrigin()) appendNumbers(text, "origin", origin->ptr(), 3);
    if (const double time = field.getStartTime(); time != 0.0) appendNumbers(text, "startTime", &time, 1);
    const WindGrid grid = field.getGrid();
    const std::vector<WindLayer> layers = isPlainProfile(grid) ? field.getLayers() : std::vector<WindLayer>();
    for (const WindLayer& each : layers) {
        const osg::Vec4f numbers = osg::Vec4d(each.height, each.velocity.x(), each.velocity.y(), each.velocity.z());
        appendNumbers(text, "layer", numbers.ptr(), 4);
    }
    if (layers.empty()) appendGrid(text, grid);
    writeBody(stream, text);
}

void readInto(BodyReader& body, WindSetting& setting) {
    for (const Statement& statement : body.statements()) {
        const bool isFirstField = statement.name == "field" && !setting.field;
        if (isFirstField) setting.field = dynamic_cast<const WindField*>(body.readNested(statement).get());
        if (!isFirstField || !setting.field)
            body.fail(statement.line, "a WindSetting has one block: field { osgParticleLesson::WindField { ... } }");
    }
}

void writeOut(osgDB::OutputStream& stream, const WindSetting& setting) {
    std::vector<NestedObject> nested;
    if (setting.field) nested.push_back({"field", setting.field.get()});
    writeBody(stream, {}, nested);
}

} // namespace osgParticleLesson
