#include "script/Fields.h"

#include "common/Text.h"

#include <osgParticleLesson/Value.h>

#include <fast_float/fast_float.h>

#include <cmath>
#include <map>

namespace osgParticleLesson::importers {

namespace {

std::string_view inTodaysSpelling(std::string_view keyword) {
    static const std::map<std::string_view, std::string_view> spellings{
        {"align_aff_resize", "resize"},
        {"box_collider_depth", "box_depth"},
        {"box_collider_height", "box_height"},
        {"box_collider_width", "box_width"},
        {"box_em_depth", "box_depth"},
        {"box_em_height", "box_height"},
        {"box_em_width", "box_width"},
        {"circle_em_normal", "normal"},
        {"circle_em_radius", "radius"},
        {"circle_em_random", "emit_random"},
        {"circle_em_step", "step"},
        {"collision_bouncyness", "bouncyness"},
        {"collision_friction", "friction"},
        {"collision_intersection", "intersection"},
        {"entity_renderer_mesh_name", "mesh_name"},
        {"range_start_orientation", "start_orientation_range"},
        {"range_end_orientation", "end_orientation_range"},
        {"colour_aff_time_colour", "time_colour"},
        {"end_texture_coords", "end_texture_coords_range"},
        {"force_aff_application", "force_application"},
        {"force_aff_vector", "force_vector"},
        {"geom_rot_axis", "rotation_axis"},
        {"geom_rot_rotation_speed", "rotation_speed"},
        {"geom_rot_use_own_rotation", "use_own_rotation"},
        {"jet_aff_accel", "acceleration"},
        {"line_em_end", "end"},
        {"line_em_max_deviation", "max_deviation"},
        {"line_em_max_increment", "max_increment"},
        {"line_em_min_increment", "min_increment"},
        {"mesh_surface_mesh_name", "mesh_name"},
        {"plane_collider_normal", "normal"},
        {"rand_aff_direction", "use_direction"},
        {"rand_aff_max_deviation_x", "max_deviation_x"},
        {"rand_aff_max_deviation_y", "max_deviation_y"},
        {"rand_aff_max_deviation_z", "max_deviation_z"},
        {"rand_aff_time_step", "time_step"},
        {"ribbontrail_colour_change", "colour_change"},
        {"ribbontrail_initial_colour", "initial_colour"},
        {"ribbontrail_max_elements", "max_elements"},
        {"ribbontrail_random_initial_colour", "random_initial_colour"},
        {"sinef_aff_frequency_max", "max_frequency"},
        {"sinef_aff_frequency_min", "min_frequency"},
        {"sphere_collider_radius", "radius"},
        {"sphere_surface_em_radius", "radius"},
        {"start_texture_coords", "start_texture_coords_range"},
        {"tex_rot_rotation", "rotation"},
        {"tex_rot_speed", "rotation_speed"},
        {"tex_rot_use_own_rotation", "use_own_rotation"},
        {"vertex_em_mesh_name", "mesh_name"},
        {"vortex_aff_speed", "rotation_speed"},
        {"vortex_aff_vector", "rotation_axis"}};
    const auto found = spellings.find(keyword);
    return found == spellings.end() ? keyword : found->second;
}

} // namespace

Fields::Fields(const Statement& block, Report& report)
    : _block(&block), _report(&report), _isRead(block.children.size()) {
    for (const Statement& child : block.children) _keywords.push_back(inTodaysSpelling(child.keyword));
}

std::vector<const Statement*> Fields::all(std::string_view keywords) {
    std::vector<const Statement*> found;
    for (std::size_t index = 0; index < _keywords.size(); ++index) {
        if (!isAmong(_keywords[index], keywords)) continue;
        _isRead[index] = true;
        found.push_back(&_block->children[index]);
    }
    return found;
}

const Statement* Fields::find(std::string_view keywords) {
    const std::vector<const Statement*> found = all(keywords);
    return found.empty() ? nullptr : found.back();
}

std::vector<double> Fields::numbersOf(const Statement* statement, std::size_t least, std::size_t most,
                                      std::size_t first) {
    std::vector<double> numbers;
    for (std::size_t index = first; statement && index < statement->values.size(); ++index) {
        const std::string& word = statement->values[index];
        if (word == "," || word == ";") continue;
        if (numbers.size() == most) {
            warn(statement, "has more values than it takes; " + cite(word) + " and what follows are skipped");
            break;
        }
        double number = 0.0;
        const auto [end, error] =
            fast_float::from_chars(word.data() + (word[0] == '+' ? 1 : 0), word.data() + word.size(), number);
        if (error != std::errc() || !(std::abs(number) <= 1e30)) {
            warn(statement, "is skipped, because " + cite(word) + " is not a usable number");
            return {};
        }
        if (const std::string_view rest(end); !rest.empty() && !isAmong(rest, ", ; f f,"))
            warn(statement, "has the ambiguous number " + cite(word) + ", which is read as " +
                                Value(number).toString() +
                                "; write decimals with a point, and put spaces between numbers");
        numbers.push_back(number);
    }
    if (!statement || numbers.size() >= least) return numbers;
    warn(statement, "is skipped, because it needs " + std::to_string(least) + (least == 1 ? " number" : " numbers"));
    return {};
}

double Fields::number(std::string_view keywords, double otherwise) {
    const std::vector<double> numbers = numbersOf(find(keywords), 1, 1);
    return numbers.empty() ? otherwise : numbers[0];
}

osg::Vec3d Fields::vector(std::string_view keywords, const osg::Vec3d& otherwise) {
    const std::vector<double> numbers = numbersOf(find(keywords), 3, 3);
    return numbers.empty() ? otherwise : osg::Vec3d(numbers[0], numbers[1], numbers[2]);
}

osg::Vec4d Fields::color(std::string_view keywords, const osg::Vec4d& otherwise) {
    const std::vector<double> numbers = numbersOf(find(keywords), 3, 4);
    return numbers.empty() ? otherwise
                           : osg::Vec4d(numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 1.0);
}

std::optional<bool> Fields::flagOf(const Statement& statement, std::size_t index) {
    const std::string word = convertToLowerCase(statement.value(index));
    if (isAmong(word, "true yes on 1 false no off 0")) return isAmong(word, "true yes on 1");
    warn(&statement, "is skipped, because " + cite(word) + " is neither true nor false");
    return std::nullopt;
}

bool Fields::flag(std::string_view keywords, bool otherwise) {
    const Statement* const statement = find(keywords);
    return statement ? flagOf(*statement, 0).value_or(otherwise) : otherwise;
}

std::string Fields::text(std::string_view keywords) {
    const Statement* const statement = find(keywords);
    return statement ? statement->joined() : "";
}

std::string Fields::choice(std::string_view keywords, std::string_view allowed) {
    const Statement* const statement = find(keywords);
    if (statement && isAmong(convertToLowerCase(statement->joined()), allowed))
        return convertToLowerCase(statement->joined());
    if (statement)
        warn(statement,
             "is skipped, because " + cite(statement->joined()) + " is unknown; allowed: " + std::string(allowed));
    return std::string(allowed.substr(0, allowed.find(' ')));
}

void Fields::warn(const Statement* statement, const std::string& message) const {
    const Statement& about = statement ? *statement : *_block;
    _report->warn(about.place,
                  cite(about.keyword + (about.isBlock && !about.values.empty() ? " " + about.joined() : "")) + " " +
                      message);
}

void Fields::skip(std::string_view keywords, const std::string& why) {
    for (const Statement* statement : all(keywords)) warn(statement, why);
}

void Fields::abandon(const std::string& why) {
    warn(nullptr, why);
    _isRead.assign(_isRead.size(), true);
}

void Fields::finish() {
    // The words of an unknown property may have been taken for further properties on its line.
    int lastLine = 0;
    for (std::size_t index = 0; index < _isRead.size(); ++index) {
        const Statement& child = _block->children[index];
        if (!_isRead[index] && (child.place.line != lastLine || child.isBlock ||
                                _block->children[index - 1].value(0).find_first_of("0123456789") != std::string::npos))
            warn(&child,
                 "is unknown in " +
                     cite(_block->keyword + (isAmong(_block->keyword, "emitter affector observer handler renderer")
                                                 ? " " + _block->value(0)
                                                 : "")) +
                     ", and is skipped");
        lastLine = _isRead[index] ? 0 : child.place.line;
    }
}

} // namespace osgParticleLesson::importers
