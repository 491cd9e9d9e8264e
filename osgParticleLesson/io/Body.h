#pragma once

#include "io/Statements.h"

#include <osgDB/InputStream>
#include <osgDB/OutputStream>

#include <sstream>

/// Carries the text of one of our objects through an osgDB stream. The text is the same in all three encodings:
/// .osgt holds it as it is, .osgb as one string, and .osgx as one element per line.
namespace osgParticleLesson {

/// A stream that counts its lines. When osgDB reads any other stream, errors have no line numbers.
class NumberedStream : public std::istringstream {
public:
    NumberedStream(const std::string& text, int firstLine);
    int currentLine();

private:
    std::string _text;
    std::size_t _counted = 0;
    int _line;
};

class BodyReader {
public:
    /// Reads up to the end of the object. OSG's own fields are applied to it wherever they stand, and the rest is
    /// migrated to the newest format version.
    BodyReader(osgDB::InputStream& stream, osg::Object& object);

    /// The statements that are left for the object's class to read. There are none if the body cannot be read.
    const std::vector<Statement>& statements() const { return _statements; }

    /// Reads the object of a statement that writeBody() wrote from `nested`. Call it in the statements' order.
    osg::ref_ptr<osg::Object> readNested(const Statement& statement);

    /// The folder of the file being read.
    std::string directory() const;

    const osgDB::Options* options() const { return _stream.getOptions(); }

    int firstLine() const { return _firstLine; }

    /// Counted from 1, for a character of a statement.
    std::size_t columnOf(const char* character) const;

    /// Notes a warning, or an error in a value that has been understood and kept. The object still loads.
    void report(int line, Diagnostic diagnostic);

    /// Notes text that cannot be understood, so that the object would lose it. The file does not load.
    void fail(int line, std::string message);

    /// As fail(), for text whose error validation will report.
    void refuse() { _hasFailed = true; }

    /// Passes the diagnostics on, and fails the stream after fail() or refuse().
    void finish();

private:
    enum class Encoding { Text, Binary, Xml };

    void readText();
    void readBinary();
    void readXml();
    bool applyStockField(const Statement& statement, osg::Object& object);
    template <typename Read> void readFrom(std::string_view text, int line, const Read& read);

    osgDB::InputStream& _stream;
    Encoding _encoding = Encoding::Text;
    std::string _text;
    int _firstLine = 0; ///< It is 0 if line numbers are unknown.
    std::vector<Statement> _statements;
    Diagnostics _diagnostics;
    bool _hasFailed = false;
};

struct NestedObject {
    std::string keyword; ///< With any arguments.
    const osg::Object* object;
};

/// Writes an object's format version, text and nested objects.
void writeBody(osgDB::OutputStream& stream, const std::string& text, const std::vector<NestedObject>& nested = {});

/// The key of the plugin data that holds the current file's folder within its archive.
inline constexpr const char* archiveFolderKey = "osgParticleLesson.folderInArchive";

/// The first of the options' database paths, where osgDB puts the folder or the archive of the file at hand.
std::string directoryOf(const osgDB::Options* options);

} // namespace osgParticleLesson
