#include "script/Encodings.h"

#include <osgDB/fstream>

#include <array>
#include <cerrno>
#include <filesystem>

namespace osgParticleLesson::importers {

namespace {

constexpr std::size_t longestScript = 64U << 20U;

std::string decodeText(std::string bytes, const Place& place) {
    const auto startsWith = [&](std::string_view mark) { return bytes.compare(0, mark.size(), mark) == 0; };
    if (startsWith("\xEF\xBB\xBF")) return bytes.substr(3);
    const bool isMarked = startsWith("\xFF\xFE") || startsWith("\xFE\xFF");
    if (!isMarked && (bytes.size() < 2 || (bytes[0] == '\0') == (bytes[1] == '\0'))) return bytes;

    const std::size_t high = bytes[0] == '\xFE' || bytes[0] == '\0' ? 0 : 1;
    std::u16string units;
    for (std::size_t index = isMarked ? 2 : 0; index + 1 < bytes.size(); index += 2)
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[index + high]) << 8U |
                                       static_cast<unsigned char>(bytes[index + 1 - high]));
    try {
        return std::filesystem::path(units).u8string();
    } catch (const std::exception&) {
        throw Refusal(place, "it starts as UTF-16 text does, but is not");
    }
}

} // namespace

std::string readScriptText(std::istream& stream, const Place& place, std::size_t most) {
    std::string bytes;
    std::array<char, 8192> block{};
    while (stream && bytes.size() < most) {
        bytes.append(block.data(), static_cast<std::size_t>(stream.read(block.data(), block.size()).gcount()));
        if (bytes.size() > longestScript) throw Refusal(place, "it is too long; allowed: 64 MiB");
    }
    return decodeText(std::move(bytes), place);
}

std::string readScriptText(const Place& place, std::size_t most) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(std::filesystem::u8path(*place.file), ignored))
        throw Refusal(place, "it is not a plain file");
    osgDB::ifstream file(place.file->c_str(), std::ios::binary);
    if (!file) throw Refusal(place, "cannot open it: " + std::generic_category().message(errno));
    return readScriptText(file, place, most);
}

} // namespace osgParticleLesson::importers
