#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <optional>
#include <string_view>

/// The structure that our text shares with the rest of an .osgt file.
namespace osgParticleLesson {

/// Parsers recurse once for each level of braces, so there may be no more than this.
inline constexpr int deepestNesting = 256;

/// A lexer state machine that classifies text as code, quoted or comment, one character at a time.
class Scanner {
public:
    enum class Kind { Code, Quoted, Comment };

    /// The quotes themselves count as quoted, and the end of a comment's line as code.
    Kind next(char character);
    bool inQuotes() const { return _kind == Kind::Quoted; }

private:
    Kind _kind = Kind::Code;
    bool _escaped = false;
};

/// `text` with its comments turned into spaces.
std::string withoutComments(std::string text);

/// `text` with a line feed in place of each carriage return that ends a line by itself.
std::string withLineFeeds(std::string text);

/// White space to osgDB, which our reader takes out again, so that columns are those of the file.
inline constexpr char bracePadding = '\f';

/// `text` with white space on each side of every brace, since osgDB splits words only there.
std::string withSpacedBraces(std::string_view text);
std::string withoutBracePadding(std::string_view text);

/// If there are errors and `text` has a C++-style comment or a no-break space outside quotes, replaces the diagnostics
/// on the first such line with one that names it. `text` must have had its own comments removed.
void explainForeignText(std::string_view text, int firstLine, Diagnostics& diagnostics);

/// `name arguments { children }`. The views point into the text that was parsed.
struct Statement {
    std::string_view name;
    std::string_view arguments;
    std::string_view block; ///< What is between the braces.
    std::string_view whole;
    bool hasBlock = false;
    int line = 0;
    int blockLine = 0;
    std::vector<Statement> children;
};

/// What becomes of a block below `deepestNesting` levels. A skipped one has its text, but no children.
enum class DeepBlocks { Refused, Skipped };

/// Parses text that has no comments. A statement ends at a semicolon, a brace or the end of its line, but goes on
/// inside parentheses and onto a line that starts with a number. It returns nothing after adding an error.
std::optional<std::vector<Statement>> parseStatements(std::string_view text, int firstLine, Diagnostics& diagnostics,
                                                      DeepBlocks deepBlocks = DeepBlocks::Refused);

/// Splits arguments at spaces, and undoes the quotes of quote(). Nothing if a quoted word runs into another.
std::optional<std::vector<std::string>> splitWords(std::string_view arguments);

/// Returns `text` in double quotes, with escapes that keep it on one line.
std::string quote(std::string_view text);

} // namespace osgParticleLesson
