#include "io/Comments.h"
#include "io/EffectText.h"
#include "io/Encoding.h"
#include "io/TextCheck.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/internal/Paths.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace osgParticleLesson {
namespace {

namespace fs = std::filesystem;
using internal::toPath;

Diagnostics findErrorsIn(const osg::Object& object) {
    if (const auto* effect = dynamic_cast<const Effect*>(&object)) return findErrors(*effect);
    if (const auto* emitter = dynamic_cast<const EmitterConfig*>(&object)) {
        const osg::ref_ptr alone = new Effect;
        alone->setParameters(emitter->getStandaloneParameters());
        alone->addEmitter(new EmitterConfig(*emitter));
        return findErrors(*alone);
    }
    Diagnostics errors;
    if (object.asNode())
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*const_cast<osg::Node*>(object.asNode())))
            for (const Diagnostic& error : node->getEffect() ? findErrors(*node->getEffect()) : Diagnostics())
                errors.push_back(error);
    return errors;
}

/// Writes a temporary file and renames it, so that a failure leaves the old file whole. Returns an error message, or an
/// empty string.
std::string replaceFile(const std::string& path, const std::string& bytes) {
    std::error_code error;
    fs::path target = fs::weakly_canonical(toPath(path), error); // Follows symlinks, so that they survive.
    if (error) target = toPath(path);
    const fs::file_status old = fs::status(target, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) return "cannot write it: it is not a plain file";
    const fs::path temporary = target.parent_path() / (".saving-" + std::to_string(std::random_device()()));

    std::ofstream file(temporary, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    error = file ? std::error_code() : std::error_code(errno, std::generic_category());
    std::error_code ignored;
    if (file && fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    if (file) fs::rename(temporary, target, error);
    if (file && !error) return {};
    fs::remove(temporary, ignored);
    return "cannot write it: " + error.message();
}

std::string writeAnyObject(const osg::Object& object, const std::string& path, const osgDB::Options* given) {
    if (!isNativeFile(path) || isGzipped(path))
        return "cannot save with this extension; allowed: .osgt, .osgb or .osgx";
    const osg::ref_ptr<osgDB::Options> options = streamOptions(path, given);
    if (!nativePlugin()) return nativePluginMissing;
    if (dynamic_cast<const Module*>(&object)) return "a module is saved within an emitter config, not alone";
    // osgDB writes the rest of a scene, and its default of 6 digits would round positions.
    options->setOptionString("precision 17 " + options->getOptionString());
    std::ostringstream bytes;
    bytes.imbue(std::locale::classic());
    const osgDB::ReaderWriter::WriteResult result = object.asNode()
                                                        ? nativePlugin()->writeNode(*object.asNode(), bytes, options)
                                                        : nativePlugin()->writeObject(object, bytes, options);
    if (!result.success()) return "osgDB cannot write it: " + result.message();
    std::string written = bytes.str();
    if (const std::string source = options->getPluginStringData("commentsFrom");
        !source.empty() && options->getPluginStringData("fileType") == "Ascii") {
        std::ostringstream old;
        old << std::ifstream(toPath(source), std::ios::binary).rdbuf();
        if (old.str().find("#Ascii") < 4) written = withCommentsOf(old.str(), written);
    }
    if (hasUnreadableDefines(*options, written))
        return "osgDB cannot read a shader hook or any other define back from .osgx; allowed: .osgt or .osgb";
    if (Diagnostics found; options->getPluginStringData("fileType") == "Ascii" && !checkText(written, found))
        return "it would not load as .osgt, though it may as .osgb: " + toString(found);
    return replaceFile(path, written);
}

} // namespace

Diagnostics saveFile(const osg::Object& object, const std::string& path, const osgDB::Options* options) {
    Diagnostics diagnostics = findErrorsIn(object);
    if (diagnostics.empty())
        if (std::string why = writeAnyObject(object, path, options); !why.empty())
            diagnostics.push_back({Diagnostic::Severity::Error, std::move(why), {}, 0});
    for (Diagnostic& diagnostic : diagnostics) diagnostic.file = path;
    return diagnostics;
}

} // namespace osgParticleLesson
