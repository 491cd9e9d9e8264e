#include "io/Comments.h"
#include "io/Encoding.h"
#include "io/TextCheck.h"
#include "model/Validation.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/internal/Paths.h>
#include <osgParticleLesson/internal/Plugins.h>
#include <osgParticleLesson/internal/ReplaceFile.h>

#include <fstream>
#include <set>
#include <sstream>

namespace osgParticleLesson {
namespace {

using internal::toPath;

Diagnostics findErrors(const Effect& effect) { return diagnosticsOf(findProblems(effect, Check::ErrorsOnly)); }

Diagnostics findErrorsIn(const osg::Object& object) {
    if (const auto* effect = dynamic_cast<const Effect*>(&object)) return findErrors(*effect);
    if (const auto* emitter = dynamic_cast<const EmitterConfig*>(&object)) {
        const osg::ref_ptr alone = new Effect;
        alone->setParameters(emitter->getStandaloneParameters());
        alone->addEmitter(new EmitterConfig(*emitter));
        return findErrors(*alone);
    }
    if (!object.asNode()) return {};
    Diagnostics errors;
    std::set<const Effect*> checked; // Nodes may share an effect.
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*const_cast<osg::Node*>(object.asNode())))
        if (const Effect* const effect = node->getEffect(); effect && checked.insert(effect).second)
            for (const Diagnostic& error : findErrors(*effect)) errors.push_back(error);
    return errors;
}

std::string writeAnyObject(const osg::Object& object, const std::string& path, const osgDB::Options* given) {
    if (!isNativeFile(path) || isGzipped(path))
        return "cannot save with this extension; allowed: .osgt, .osgb or .osgx";
    const osg::ref_ptr<osgDB::Options> options = streamOptions(path, given);
    if (!nativePlugin()) return nativePluginMissing;
    if (dynamic_cast<const Module*>(&object)) return "a module is saved within an emitter config, not alone";
    // osgDB writes the rest of a scene, and its default of 6 digits would round positions.
    options->setOptionString("precision 17 " + options->getOptionString());
    Diagnostics shortfalls;
    const internal::DiagnosticCollector collector(shortfalls);
    std::ostringstream bytes;
    bytes.imbue(std::locale::classic());
    const osgDB::ReaderWriter::WriteResult result = object.asNode()
                                                        ? nativePlugin()->writeNode(*object.asNode(), bytes, options)
                                                        : nativePlugin()->writeObject(object, bytes, options);
    if (!result.success()) return "osgDB cannot write it: " + result.message();
    for (const Diagnostic& each : shortfalls)
        if (each.severity == Diagnostic::Severity::Error) return each.message;
    std::string written = bytes.str();
    if (const std::string source = options->getPluginStringData("commentsFrom");
        !source.empty() && options->getPluginStringData("fileType") == "Ascii") {
        std::ostringstream old;
        old << std::ifstream(toPath(source), std::ios::binary).rdbuf();
        if (old.str().find("#Ascii") < 4) written = withCommentsOf(old.str(), written);
    }
    if (hasUnreadableDefines(*options, written))
        return "osgDB cannot read a state set's defines back from .osgx; allowed: .osgt or .osgb";
    if (Diagnostics found; options->getPluginStringData("fileType") == "Ascii" && !checkText(written, found))
        return "it would not load as .osgt, though it may as .osgb: " + toString(found);
    return internal::replaceFile(path, written);
}

} // namespace

Diagnostics saveFile(const osg::Object& object, const std::string& path, const osgDB::Options* options) {
    Diagnostics diagnostics;
    if (std::string why = writeAnyObject(object, path, options); !why.empty())
        diagnostics.push_back({Diagnostic::Severity::Error, std::move(why), {}, 0});
    else
        for (const Diagnostic& error : findErrorsIn(object))
            diagnostics.push_back(
                {Diagnostic::Severity::Warning, "it is saved, but will not play: " + error.message, {}, 0});
    for (Diagnostic& diagnostic : diagnostics) diagnostic.file = path;
    return diagnostics;
}

} // namespace osgParticleLesson
