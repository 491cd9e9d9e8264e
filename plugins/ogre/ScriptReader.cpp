#include "ogre/System.h"
#include "script/Encodings.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <tuple>

namespace osgParticleLesson::importers {

namespace {

using ReadResult = osgDB::ReaderWriter::ReadResult;

/// Whether a file with some other extension starts as a script does.
bool startsAsScript(const Place& file) try {
    constexpr std::size_t start = 8192;
    Report ignored;
    const std::string text = readScriptText(file, start);
    const std::vector<Word> words = splitIntoWords(text, file, ignored);
    if (words.size() < 3) return false;
    if (words[0].is("import")) return words[2].is("from") && text.find("emitter") != std::string::npos;
    const auto opens = [](const Word& word) { return word.is("{"); };
    return isAmong(words[0].text, "particle_system system abstract") &&
           std::any_of(words.begin(), words.begin() + std::min<std::ptrdiff_t>(6, words.size()), opens);
} catch (const Refusal&) {
    return false;
}

/// Returns the value of `name=VALUE` among the options, "true" for the name alone, or an empty string if it is absent.
std::string optionOf(const osgDB::Options* options, const std::string& name) {
    if (!options) return {};
    std::istringstream words(options->getOptionString());
    for (std::string word; words >> std::ws && words.good();) {
        word.clear();
        while (words.peek() != '=' && words.peek() > ' ') word += static_cast<char>(words.get());
        std::string value = "true";
        if (words.get() == '=') words >> std::quoted(value);
        if (word == name) return value;
    }
    return options->getPluginStringData(name);
}

osg::ref_ptr<osg::Node> importSystems(std::string_view text, const Place& file, const osgDB::Options* options,
                                      Report& report) {
    FileFinder finder(*file.file, options);
    Script script(text, file, finder, report);
    Materials materials(script, finder, report);
    const std::string wanted = optionOf(options, "system");
    const osg::ref_ptr<osg::Group> all = optionOf(options, "allSystems").empty() ? nullptr : new osg::Group;
    std::string names;
    for (const Statement& statement : script.statements()) {
        if (!isAmong(statement.keyword, "particle_system system") || statement.isAbstract) continue;
        if (names.size() < 1000) names += (names.empty() ? "" : ", ") + cite(statement.joined());
        if (!all && (wanted.empty() || wanted == statement.joined()))
            return translateSystem(script.resolve(statement), finder, materials, report);
        try {
            if (all) all->addChild(translateSystem(script.resolve(statement), finder, materials, report));
        } catch (const Refusal& refusal) {
            report.fail(refusal);
        }
    }
    if (names.empty()) throw Refusal(file, "it holds no particle system");
    if (!all) throw Refusal(file, "it has no system named " + cite(wanted) + "; it has " + names);
    return all->getNumChildren() > 0 ? all : nullptr;
}

/// `readText` gives the script, or throws Refusal.
template <typename ReadText>
ReadResult importScript(const Place& file, const osgDB::Options* options, const ReadText& readText) {
    Report report;
    osg::ref_ptr<osg::Node> node;
    try {
        node = importSystems(readText(), file, options, report);
    } catch (const Refusal& refusal) {
        report.fail(refusal);
    } catch (const std::exception& error) {
        report.fail({file, std::string("it is too large for memory, or has a name that this system cannot hold (") +
                               error.what() + ")"});
    }
    Diagnostics found = report.diagnostics();
    std::stable_sort(found.begin(), found.end(), [](const Diagnostic& left, const Diagnostic& right) {
        return std::tie(left.file, left.line) < std::tie(right.file, right.line);
    });
    internal::reportFileDiagnostics(found, node.valid());
    if (node) internal::noteRead(*node, options);
    return node ? ReadResult(node) : ReadResult(toString(found));
}

/// Returns the Effect in place of its node, if `effectOnly` asks for that and the node has no settings of its own. A
/// node is the default, because osgconv crashes on any other object.
ReadResult asObject(ReadResult result, const osgDB::Options* options) {
    if (optionOf(options, "effectOnly").empty()) return result;
    auto* const node = dynamic_cast<ParticleNode*>(result.getNode());
    return node && node->getSpeed() == 1.0 && !node->getSleepsWhileUnseen() ? ReadResult(node->getEffect()) : result;
}

class ScriptReader : public osgDB::ReaderWriter {
public:
    ScriptReader() {
        supportsExtension("particle", "Ogre particle script");
        supportsExtension("pu", "Particle Universe script");
        supportsOption("system=NAME", "The system to read; the first by default");
        supportsOption("allSystems", "Reads a group of all the systems");
        supportsOption("effectOnly", "Reads an object as an Effect where it can, and not as a node");
    }

    const char* className() const override { return "Ogre and Particle Universe scripts"; }

    ReadResult readNode(const std::string& name, const Options* options) const override {
        const std::string extension = osgDB::getLowerCaseFileExtension(name);
        if (isAmong(extension, "osgt osgb osgx osg ive")) return ReadResult::FILE_NOT_HANDLED;
        const Place file{std::make_shared<const std::string>(osgDB::findDataFile(name, options)), 0};
        if (!acceptsExtension(extension) && (file.file->empty() || !startsAsScript(file)))
            return ReadResult::FILE_NOT_HANDLED;
        if (file.file->empty()) return ReadResult::FILE_NOT_FOUND;
        return importScript(file, options, [&] { return readScriptText(file); });
    }

    ReadResult readNode(std::istream& stream, const Options* options) const override {
        const Place file{std::make_shared<const std::string>("stream"), 0};
        return importScript(file, options, [&] { return readScriptText(stream, file); });
    }

    ReadResult readObject(const std::string& name, const Options* options) const override {
        return asObject(readNode(name, options), options);
    }
    ReadResult readObject(std::istream& stream, const Options* options) const override {
        return asObject(readNode(stream, options), options);
    }
};

const osgDB::RegisterReaderWriterProxy<ScriptReader> scriptReader;

} // namespace

} // namespace osgParticleLesson::importers

/// A static link refers to this symbol, as USE_OSGPLUGIN(particle) does, so that the linker keeps the reader.
extern "C" void osgdb_particle() {}
