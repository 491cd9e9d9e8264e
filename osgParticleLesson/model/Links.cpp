#include "model/Links.h"

#include "base/FloatMode.h"
#include "base/Text.h"
#include "model/EmitterFile.h"
#include "model/LinkedEmitters.h"
#include "model/Registry.h"
#include "model/Targets.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace osgParticleLesson {
namespace {

thread_local bool isLoadingForLink = false;

bool anyIsError(const std::vector<Problem>& problems) { return hasErrors(diagnosticsOf(problems)); }

osg::ref_ptr<const Effect> loadLinked(const EmitterFile& file) {
    const bool wasLoading = std::exchange(isLoadingForLink, true);
    const LoadResult loaded = file.readEffect();
    isLoadingForLink = wasLoading;
    for (const Diagnostic& each : loaded.diagnostics)
        if (each.severity == Diagnostic::Severity::Error)
            throw LinkError{each.line > 0 ? each.file + ":" + std::to_string(each.line) + ": " + each.message
                                          : each.message};
    if (const auto* const effect = dynamic_cast<const Effect*>(loaded.object.get())) return effect;
    const auto* const emitter = dynamic_cast<const EmitterConfig*>(loaded.object.get());
    if (!emitter) throw LinkError{"its root is not an effect or an emitter config"};
    const osg::ref_ptr effect = new Effect;
    effect->addEmitter(new EmitterConfig(*emitter, osg::CopyOp::DEEP_COPY_OBJECTS));
    return effect;
}

/// Expands one effect, and through others like itself those that it links to.
class Expander {
public:
    /// `trail` has the identities and names of the files that lead to this effect.
    using Trail = std::vector<std::pair<std::string, std::string>>;

    Expander(const Effect& source, Trail trail, std::vector<std::string>& files)
        : _source(source), _trail(std::move(trail)), _files(files) {}

    osg::ref_ptr<Effect> expand(Check check, std::vector<Problem>& problems) {
        problems = findOwnProblems(_source, hasLinks(_source) ? Check::ErrorsOnly : check);
        if (anyIsError(problems)) return nullptr;
        _effect = new Effect(_source, osg::CopyOp::DEEP_COPY_OBJECTS);
        holders.resize(_source.getEmitters().size());
        std::iota(holders.begin(), holders.end(), 0);
        if (!hasLinks(_source)) return _effect;
        noteSources();
        for (std::size_t index = 0; index < _source.getEmitters().size() && !anyIsError(problems); ++index)
            if (const Module* const link = linkOf(*_source.getEmitters()[index])) follow(index, *link, problems);
        if (anyIsError(problems)) return nullptr;
        for (Problem& each : findOwnProblems(*_effect, check)) {
            const auto known = _sources.find(each.object);
            each.object = known == _sources.end() ? &_source : known->second;
            problems.push_back(std::move(each));
        }
        return anyIsError(problems) ? nullptr : _effect;
    }

    std::vector<std::size_t> holders; ///< As Expansion::holders.

private:
    void noteSources() {
        for (std::size_t index = 0; index < _source.getEmitters().size(); ++index) {
            const EmitterConfig& own = *_source.getEmitters()[index];
            const EmitterConfig& copy = *_effect->getEmitters()[index];
            _sources[&copy] = &own;
            for (std::size_t module = 0; module < own.getModules().size(); ++module)
                _sources[copy.getModules()[module]] = own.getModules()[module];
            _copies.insert(_copies.end(), copy.getModules().begin(), copy.getModules().end());
        }
    }

    osg::ref_ptr<Effect> expandLinked(const EmitterConfig& emitter, const std::string& name) {
        const EmitterFile file(emitter, name, EmitterFile::Kind::Effect);
        if (!file.path().empty()) _files.push_back(file.path());
        Trail trail = _trail;
        trail.emplace_back(file.path().empty() ? emitter.getDirectory() + name : file.identity(), name);
        const auto isSame = [&](const auto& each) { return each.first == trail.back().first; };
        if (auto first = std::find_if(trail.begin(), trail.end(), isSame); first + 1 != trail.end()) {
            std::string cycle = cite(first->second);
            while (++first != trail.end()) cycle += " links to " + cite(first->second);
            throw LinkError{"the links form a cycle: " + cycle, nullptr, true};
        }
        constexpr std::size_t deepest = 16;
        if (trail.size() > deepest)
            throw LinkError{"links are nested too deeply; allowed: " + std::to_string(deepest) + " levels", nullptr,
                            true};
        const osg::ref_ptr<const Effect> linked = loadLinked(file);
        std::vector<Problem> problems;
        if (osg::ref_ptr<Effect> expanded = Expander(*linked, trail, _files).expand(Check::ErrorsOnly, problems))
            return expanded;
        throw LinkError{std::find_if(problems.begin(), problems.end(), [](const Problem& each) {
                            return each.diagnostic.severity == Diagnostic::Severity::Error;
                        })->diagnostic.message};
    }

    void follow(std::size_t index, const Module& link, std::vector<Problem>& problems) {
        const EmitterConfig& emitter = *_source.getEmitters()[index];
        const std::string& name = link.get("file").text;
        const std::string owner = (emitter.getName().empty() ? "" : "emitter " + cite(emitter.getName()) + ", ") +
                                  "Link to " + cite(name) + ": ";
        try {
            const osg::ref_ptr<Effect> linked = expandLinked(emitter, name);
            const std::size_t first = _effect->getEmitters().size();
            if (first + linked->getEmitters().size() > mostEmitters)
                throw LinkError{"with it the effect has too many emitters; allowed: " + std::to_string(mostEmitters)};
            for (const std::string& why : addLinkedEmitters(*_effect, index, *linked))
                problems.push_back({{Diagnostic::Severity::Warning, owner + why, {}, 0}, &link, ""});
            holders.resize(_effect->getEmitters().size(), index);
            for (std::size_t added = first; added < _effect->getEmitters().size(); ++added) {
                _sources[_effect->getEmitters()[added]] = &link;
                for (const osg::ref_ptr<Module>& module : _effect->getEmitters()[added]->getModules())
                    _sources[module] = &link;
            }
        } catch (const LinkError& error) {
            if (error.isOfWholeTrail && !_trail.empty()) throw;
            problems.push_back({{Diagnostic::Severity::Error, owner + error.why, {}, 0},
                                error.module ? _sources.at(error.module) : &link,
                                ""});
        }
    }

    const Effect& _source;
    Trail _trail;
    std::vector<std::string>& _files;
    osg::ref_ptr<Effect> _effect;
    std::map<const Configurable*, const Configurable*> _sources; ///< For each part of the copy, the source's.
    EmitterConfig::Modules _copies; ///< Keeps the addresses in `_sources` from being used again.
};

} // namespace

const Module* linkOf(const EmitterConfig& emitter) {
    for (const osg::ref_ptr<Module>& module : emitter.getModules())
        if (module->getType() == "Link" && module->get("enabled").toFlag() && !module->get("file").text.empty())
            return module;
    return nullptr;
}

bool hasLinks(const Effect& effect) {
    return std::any_of(effect.getEmitters().begin(), effect.getEmitters().end(),
                       [](const EmitterConfig* each) { return linkOf(*each); });
}

bool isLoadingLink() { return isLoadingForLink; }

Expansion::Expansion(const Effect& source, Check check) {
    const StandardFloatMode mode;
    Expander expander(source, {}, files);
    effect = expander.expand(check, problems);
    holders = std::move(expander.holders);
}

} // namespace osgParticleLesson
