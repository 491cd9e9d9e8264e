#include "script/Words.h"

#include <algorithm>

namespace osgParticleLesson::importers {

namespace {

constexpr std::size_t mostWords = 4000000;

bool isSpace(char each) { return static_cast<unsigned char>(each) <= ' '; }

/// The bytes of the white space at `at`, or 0. Scripts pasted from web pages have no-break spaces.
std::size_t spaceLength(std::string_view text, std::size_t at) {
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    if (isSpace(text[at])) return 1;
    return text.substr(at, noBreakSpace.size()) == noBreakSpace ? noBreakSpace.size() : 0;
}

bool startsComment(std::string_view text, std::size_t at) {
    return text[at] == '/' && at + 1 < text.size() && (text[at + 1] == '/' || text[at + 1] == '*');
}

/// Returns the index after the comment, space, quoted text or word that starts at `at`.
std::size_t endOfPiece(std::string_view text, std::size_t at) {
    if (startsComment(text, at) && text[at + 1] == '/') return std::min(text.find_first_of("\r\n", at), text.size());
    if (startsComment(text, at)) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    if (text[at] == '"') return std::min(text.find_first_of("\"\r\n", at + 1), text.size() - 1) + 1;
    if (const std::size_t length = spaceLength(text, at)) return at + length;
    if (text[at] == '{' || text[at] == '}') return at + 1;
    // Within a word, "/*" is a wildcard in a path-like name.
    while (at < text.size() && spaceLength(text, at) == 0 && text[at] != '{' && text[at] != '}' &&
           text.substr(at, 2) != "//")
        ++at;
    return at;
}

} // namespace

std::vector<Word> splitIntoWords(std::string_view text, const Place& file, Report& report) {
    std::vector<Word> words;
    Place place{file.file, 1};
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = endOfPiece(text, at);
        const std::string_view piece = text.substr(at, end - at);
        if (piece[0] == '\0') throw Refusal(place, "it is not text");
        if (startsComment(text, at)) {
            if (piece[1] == '*' && (piece.size() < 4 || piece.substr(piece.size() - 2) != "*/"))
                report.warn(place, "this comment has no end, so the rest of the file is skipped");
        } else if (piece[0] == '"') {
            const bool isClosed = piece.size() > 1 && piece.back() == '"';
            if (!isClosed) report.warn(place, "a quote is not closed, and is taken to end with its line");
            words.push_back(
                {piece.substr(1, piece.size() - (piece.size() > 1 && (isClosed || isSpace(piece.back())) ? 2 : 1)),
                 place.line, true});
        } else if (spaceLength(piece, 0) == 0) {
            words.push_back({piece, place.line, false});
        }
        if (words.size() > mostWords)
            throw Refusal(place, "it has too many words; allowed: " + std::to_string(mostWords));
        for (; at < end; ++at)
            place.line += text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n") ? 1 : 0;
    }
    return words;
}

} // namespace osgParticleLesson::importers
