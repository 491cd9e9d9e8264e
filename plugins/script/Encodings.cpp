#include "script/Encodings.h"

#include <osgParticleLesson/internal/Paths.h>

#include <osgDB/fstream>
#include <rapidjson/encodedstream.h>
#include <rapidjson/ostreamwrapper.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <sstream>

namespace osgParticleLesson::importers {

namespace {

constexpr std::size_t longestScript = 64U << 20U;

/// The grammar is ASCII, so 8-bit text stays as it is, and comments may be in any code page.
std::string decodeText(const std::string& bytes, const Place& place) {
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned int, rapidjson::MemoryStream> input(memory);
    if (input.GetType() == rapidjson::kUTF8) return bytes.substr(input.HasBOM() ? 3 : 0);
    std::ostringstream text;
    rapidjson::OStreamWrapper output(text);
    while (input.Peek() != 0 || memory.Tell() < bytes.size())
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned int>, rapidjson::UTF8<>>::Transcode(input, output))
            throw Refusal(place, "it starts as UTF-16 or UTF-32 text does, but is not");
    return text.str();
}

} // namespace

std::string readScriptText(std::istream& stream, const Place& place, std::size_t most) {
    std::string bytes;
    std::array<char, 8192> block{};
    while (stream && bytes.size() < most) {
        bytes.append(block.data(), static_cast<std::size_t>(stream.read(block.data(), block.size()).gcount()));
        if (bytes.size() > longestScript) throw Refusal(place, "it is too long; allowed: 64 MiB");
    }
    return decodeText(bytes, place);
}

std::string readScriptText(const Place& place, std::size_t most) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(internal::toPath(*place.file), ignored))
        throw Refusal(place, "it is not a plain file");
    osgDB::ifstream file(place.file->c_str(), std::ios::binary);
    if (!file) throw Refusal(place, "cannot open it: " + std::generic_category().message(errno));
    return readScriptText(file, place, most);
}

} // namespace osgParticleLesson::importers
