#include "io/Body.h"

#include "base/Archives.h"
#include "base/Text.h"
#include "io/Format.h"

#include <osgDB/FileUtils>
#include <osgDB/ObjectWrapper>
#include <osgDB/Registry>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <stdexcept>
#include <typeinfo>

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/internal/Paths.h>
#include <osgParticleLesson/internal/Plugins.h>

namespace osgParticleLesson {
namespace {

// Exposes osgDB's protected iterators. Its tokeniser drops line ends and hangs on an unclosed quote, so text is read
// from the underlying stream.
struct InputAccess : osgDB::InputStream {
    static osgDB::InputIterator& iterator(osgDB::InputStream& stream) { return *(stream.*(&InputAccess::_in)); }
};

struct OutputAccess : osgDB::OutputStream {
    static osgDB::OutputIterator& iterator(osgDB::OutputStream& stream) { return *(stream.*(&OutputAccess::_out)); }
};

/// The iterators' classes are private to osgDB's plugin, so only their RTTI names tell XML from text.
template <typename Iterator> bool isXml(const Iterator& iterator) {
    return std::string_view(typeid(iterator).name()).find("Xml") != std::string_view::npos;
}

} // namespace

NumberedStream::NumberedStream(const std::string& text, int firstLine)
    : std::istringstream(text), _text(text), _line(firstLine) {
    imbue(std::locale::classic());
}

int NumberedStream::currentLine() {
    const auto position = static_cast<std::size_t>(rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; _line > 0 && _counted < std::min(position, _text.size()); ++_counted)
        _line += _text[_counted] == '\n' ? 1 : 0;
    return _line;
}

std::string directoryOf(const osgDB::Options* options) {
    if (!options || options->getDatabasePathList().empty()) return {};
    std::string path = options->getDatabasePathList().front();
    if (const std::optional<ArchivePath> inArchive = ArchivePath::of(path); inArchive && inArchive->member.empty()) {
        // osgDB gives an archive's name as the host did, and not where it found it.
        if (std::string found = osgDB::findDataFile(path, options); !found.empty()) path = std::move(found);
        if (const std::string folder = options->getPluginStringData(archiveFolderKey); !folder.empty())
            path += "/" + folder;
    }
    std::error_code ignored;
    return internal::fromPath(
        std::filesystem::absolute(internal::toPath(path.empty() ? "." : path), ignored).lexically_normal());
}

BodyReader::BodyReader(osgDB::InputStream& stream, osg::Object& object) : _stream(stream) {
    if (stream.getException()) return;
    if (stream.isBinary()) readBinary();
    else if (isXml(InputAccess::iterator(stream))) readXml();
    else readText();
    if (!_diagnostics.empty() || stream.getException()) return;

    if (_encoding == Encoding::Text) _text = withoutBracePadding(_text);
    _text = withoutComments(withLineFeeds(std::move(_text)));
    Diagnostics syntax;
    std::optional<std::vector<Statement>> all = parseStatements(_text, _firstLine, syntax, DeepBlocks::Skipped);
    if (all) format::migrate(*all, _firstLine, syntax);
    for (const Diagnostic& each : syntax) report(each.line, each);
    _hasFailed = hasErrors(syntax);
    if (_hasFailed) return;
    for (Statement& statement : *all)
        if (!applyStockField(statement, object)) _statements.push_back(std::move(statement));
}

/// Makes the osgDB stream read `text` in place of its file.
template <typename Read> void BodyReader::readFrom(std::string_view text, int line, const Read& read) {
    osgDB::InputIterator& iterator = InputAccess::iterator(_stream);
    std::istream* const file = iterator.getStream();
    NumberedStream substitute(withSpacedBraces(text) + "\n", _firstLine > 0 ? line : 0);
    // Some of osgDB's loops never test for the end of input, so the stream throws there.
    substitute.exceptions(std::ios::failbit);
    iterator.setStream(&substitute);
    try {
        read();
    } catch (const std::exception&) {
        fail(line, "osgDB expects more than is here; a count is wrong or a value is missing");
    }
    iterator.setStream(file);
}

void BodyReader::readText() {
    _stream >> _text; // osgDB may have read the first token already, so that one must come from it.
    std::istream& file = *InputAccess::iterator(_stream).getStream();
    if (auto* numbered = dynamic_cast<NumberedStream*>(&file)) _firstLine = numbered->currentLine();
    Scanner scanner;
    int depth = 1;
    for (std::size_t index = 0; depth > 0; ++index) {
        if (index == _text.size()) {
            const int next = file.rdbuf()->sbumpc();
            if (next == std::char_traits<char>::eof())
                return fail(_firstLine, "the file ends inside an object; a '}' or a quote is missing");
            _text += static_cast<char>(next);
        }
        if (scanner.next(_text[index] == '\r' ? '\n' : _text[index]) == Scanner::Kind::Code)
            depth += _text[index] == '{' ? 1 : _text[index] == '}' ? -1 : 0;
        if (depth == 0) _text.resize(index);
    }
}

void BodyReader::readBinary() {
    _encoding = Encoding::Binary;
    unsigned int size = 0;
    _stream >> size;

    // The text grows as it arrives, so a damaged size takes no more memory than the file has bytes.
    constexpr std::size_t piece = std::size_t{1} << 20U;
    std::istream& file = *InputAccess::iterator(_stream).getStream();
    while (_text.size() < size && file) {
        const std::size_t done = _text.size();
        _text.resize(std::min<std::size_t>(size, done + piece));
        file.read(&_text[done], static_cast<std::streamsize>(_text.size() - done));
    }
    if (!file) fail(0, "the file ends inside an object that claims " + std::to_string(size) + " bytes");
}

void BodyReader::readXml() {
    _encoding = Encoding::Xml;
    while (_stream.matchString("Line")) {
        std::string line;
        _stream.readWrappedString(line);
        _text += line + "\n";
    }
    if (!_stream.matchString("End")) fail(0, "an object's text must be <Line> elements and then <End/>");
}

bool BodyReader::applyStockField(const Statement& statement, osg::Object& object) {
    osgDB::ObjectWrapperManager& wrappers = *osgDB::Registry::instance()->getObjectWrapperManager();
    osgDB::BaseSerializer* serializer =
        wrappers.findWrapper(object.asNode() ? "osg::Node" : "osg::Object")->getSerializer(std::string(statement.name));
    if (_encoding != Encoding::Text || !serializer || !serializer->supportsReadWrite()) return false;
    if (statement.arguments.empty() && !statement.hasBlock) {
        fail(statement.line, std::string(statement.name) + ": its value is missing");
        return true;
    }

    readFrom(statement.whole, statement.line, [&] { serializer->read(_stream, object); });

    return true;
}

osg::ref_ptr<osg::Object> BodyReader::readNested(const Statement& statement) {
    osg::ref_ptr<osg::Object> object;
    if (_stream.getException()) return object;
    if (_encoding != Encoding::Text) {
        _stream >> _stream.PROPERTY("Nested") >> _stream.BEGIN_BRACKET;
        object = _stream.readObject();
        _stream >> _stream.END_BRACKET;
    } else if (statement.children.size() == 1 && statement.children[0].hasBlock) {

        readFrom(statement.block, statement.blockLine, [&] { object = _stream.readObject(); });
    }
    return object;
}

std::string BodyReader::directory() const { return directoryOf(_stream.getOptions()); }

std::size_t BodyReader::columnOf(const char* character) const {
    const auto offset = static_cast<std::size_t>(character - _text.data());
    return offset == 0 ? 1 : offset - _text.rfind('\n', offset - 1);
}

void BodyReader::report(int line, Diagnostic diagnostic) {
    diagnostic.line = line;
    _diagnostics.push_back(std::move(diagnostic));
}

void BodyReader::fail(int line, std::string message) {
    report(line, {Diagnostic::Severity::Error, std::move(message), {}, 0});
    refuse();
}

void BodyReader::finish() {
    if (_stream.getException()) return;
    // osgDB expects the closing brace next, so that is left as its look-ahead token.
    if (_encoding == Encoding::Text) readFrom("}", 0, [&] { _stream.matchString(""); });
    explainForeignText(_text, _firstLine, _diagnostics);
    std::stable_sort(_diagnostics.begin(), _diagnostics.end(),
                     [](const Diagnostic& left, const Diagnostic& right) { return left.line < right.line; });
    for (Diagnostic& each : _diagnostics) each.line = _firstLine > 0 ? each.line : 0;
    internal::reportFileDiagnostics(_diagnostics, !_hasFailed);
    if (_hasFailed) _stream.throwException(toString(_diagnostics));
}

void writeBody(osgDB::OutputStream& stream, const std::string& text, const std::vector<NestedObject>& nested) {
    const bool xml = isXml(OutputAccess::iterator(stream));
    const bool plain = !xml && !stream.isBinary();
    std::string body = format::versionLine() + "\n" + text;
    for (const NestedObject& each : nested)
        if (!plain) body += each.keyword + "\n";

    if (stream.isBinary()) {
        if (body.size() > std::numeric_limits<unsigned int>::max())
            throw std::runtime_error("an object has " + std::to_string(body.size()) +
                                     " bytes; allowed in .osgb: 4 GiB");
        stream << static_cast<unsigned int>(body.size());
        stream.writeCharArray(body.data(), static_cast<unsigned int>(body.size()));
    } else {
        std::istringstream lines(body);
        for (std::string line; std::getline(lines, line); stream << std::endl) {
            if (xml) (stream << stream.PROPERTY("Line")).writeWrappedString(line);
            else stream << line;
        }
        if (xml) stream << stream.PROPERTY("End") << std::endl;
    }
    for (const NestedObject& each : nested) {
        stream << stream.PROPERTY(plain ? each.keyword.c_str() : "Nested") << stream.BEGIN_BRACKET << std::endl;
        stream.writeObject(each.object);
        stream << stream.END_BRACKET << std::endl;
    }
}

} // namespace osgParticleLesson
