#include "io/MeshText.h"

#include "base/Text.h"
#include "model/Mesh.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>

namespace osgParticleLesson {
namespace {

/// Calls `visit(name, items, width)` on each array, whose items are `width` numbers each.
template <typename Visit> void forEachArray(Mesh& mesh, Visit visit) {
    visit("vertices", mesh.positions, 3);
    visit("normals", mesh.normals, 3);
    visit("texCoords", mesh.texCoords, 2);
    visit("colors", mesh.colors, 4);
    visit("triangles", mesh.triangles, 3);
}

template <typename Number> auto parseWord(std::string_view word, Number& number) {
    const char* const end = word.data() + word.size();
    if constexpr (std::is_floating_point_v<Number>) return fast_float::from_chars(word.data(), end, number);
    else return std::from_chars(word.data(), end, number);
}

/// Parses `text` into `items`. Returns an error message, or an empty string.
template <typename Item> std::string readArray(std::string_view text, std::vector<Item>& items, int width) {
    constexpr std::string_view spaces = " \t\r\n";
    if (!items.empty()) return "it is given twice";
    int part = 0;
    for (std::size_t start = 0; (start = text.find_first_not_of(spaces, start)) < text.size();
         part = (part + 1) % width) {
        const std::string_view word = text.substr(start, text.find_first_of(spaces, start) - start);
        start += word.size();
        auto& number = (part == 0 ? items.emplace_back() : items.back())[part];
        const auto [stop, error] = parseWord(word, number);
        if (error != std::errc() || stop != word.data() + word.size() || !std::isfinite(static_cast<double>(number)))
            return cite(word) + " is not a number that it can hold";
    }
    if (items.empty() || part != 0) return "it needs " + std::to_string(width) + " numbers for each entry";
    return {};
}

} // namespace

std::string writeMesh(const osg::Geometry& geometry) {
    Mesh mesh = gatherMesh(geometry);
    mesh.dropInvalidVertices();
    std::string text;
    forEachArray(mesh, [&](const char* name, const auto& items, int width) {
        for (std::size_t index = 0; index < items.size(); ++index) {
            text += index == 0 ? name : index % 3 == 0 ? "\n " : " ";
            for (int part = 0; part < width; ++part) {
                std::array<char, 32> digits{' '};
                text.append(digits.data(),
                            std::to_chars(&digits[1], digits.data() + digits.size(), items[index][part]).ptr);
            }
        }
        if (!items.empty()) text += "\n";
    });
    return text;
}

osg::ref_ptr<osg::Geometry> readMesh(BodyReader& body, const Statement& block) {
    Mesh mesh;
    const auto fail = [&](const Statement& where, const std::string& why) {
        body.fail(where.line, std::string(where.name) + ": " + why);
        return nullptr;
    };
    for (const Statement& statement : block.children) {
        std::optional<std::string> why;
        std::vector<std::string> names;
        forEachArray(mesh, [&](const char* name, auto& items, int width) {
            if (names.emplace_back(name) == statement.name) why = readArray(statement.arguments, items, width);
        });
        if (why != "") return fail(statement, why.value_or(describeUnknown("field", statement.name, names)));
    }
    for (const std::size_t size : {mesh.normals.size(), mesh.texCoords.size(), mesh.colors.size()})
        if (size != 0 && size != mesh.positions.size())
            return fail(block, "normals, texCoords and colors need one entry for each vertex");
    for (const Mesh::Triangle& triangle : mesh.triangles)
        if (*std::max_element(triangle.begin(), triangle.end()) >= mesh.positions.size())
            return fail(block, "a triangle names a vertex beyond the " + std::to_string(mesh.positions.size()) +
                                   " that there are, counted from 0");
    return mesh.toGeometry();
}

} // namespace osgParticleLesson
