#include "particletool/Input.h"

#include "particletool/Failure.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/WindField.h>

#include <osgDB/FileNameUtils>
#include <osgUtil/UpdateVisitor>

#include <algorithm>
#include <iostream>

namespace particleTools {

using namespace osgParticleLesson;

Input::Input(const std::string& file, const std::string& system, unsigned int takes) : path(file) {
    const osg::ref_ptr options = new osgDB::Options((takes & AllSystems) != 0 ? "allSystems" : "");
    options->setPluginStringData("system", system);
    LoadResult loaded = importFile(file, options);
    if (!loaded.object) throw Failure(toString(loaded.diagnostics));
    hasBrokenSystems = hasErrors(loaded.diagnostics);
    object = loaded.object;
    if ((takes & Wind) != 0 && system.empty() && dynamic_cast<const WindField*>(object.get())) {
        hasWarnings = !loaded.diagnostics.empty();
        if (hasWarnings) std::cerr << toString(loaded.diagnostics) << '\n';
        return;
    }
    scene = makeNode(object);
    if (scene) systems = findParticleNodes(*scene);
    if (systems.empty())
        throw Failure(toString(loaded.diagnostics) + (loaded.diagnostics.empty() ? "" : "\n") + file +
                      ": error: it holds no particle system");

    // Colliders are found in an update.
    update(0.0);
    Diagnostics& diagnostics = loaded.diagnostics;
    std::string names;
    for (const osg::ref_ptr<ParticleNode>& node : systems) {
        names += (names.empty() ? "'" : ", '") + nameOf(*node) + "'";
        for (Diagnostic diagnostic : node->getDiagnostics()) {
            // The loader's message may end with a column.
            const auto same = [&](const Diagnostic& known) { return known.message.rfind(diagnostic.message, 0) == 0; };
            _printed.insert(diagnostic.message);
            diagnostic.file = file;
            if (std::none_of(diagnostics.begin(), diagnostics.end(), same)) diagnostics.push_back(diagnostic);
        }
    }
    const auto isInvalid = [](const osg::ref_ptr<ParticleNode>& node) { return hasErrors(node->getDiagnostics()); };
    if ((takes & Invalid) == 0 && std::any_of(systems.begin(), systems.end(), isInvalid))
        throw Failure(toString(diagnostics));
    hasWarnings = !diagnostics.empty();
    if (hasWarnings) std::cerr << toString(diagnostics) << '\n';
    for (const Diagnostic& each : diagnostics) _printed.insert(each.message);
    if (system.empty()) return;

    const auto others = std::stable_partition(systems.begin(), systems.end(),
                                              [&](const auto& node) { return nameOf(*node) == system; });
    std::for_each(others, systems.end(), [](const auto& node) { node->setNodeMask(0); });
    systems.erase(others, systems.end());
    if (systems.empty()) throw Failure(file + ": error: it has no system named '" + system + "'; it has " + names);
}

void Input::update(double time) const {
    osgUtil::UpdateVisitor visitor;
    stamp->setSimulationTime(time);
    stamp->setFrameNumber(stamp->getFrameNumber() + 1);
    visitor.setFrameStamp(stamp);
    visitor.setTraversalNumber(stamp->getFrameNumber());
    visitor.setNodeMaskOverride(~0U);
    scene->accept(visitor);
}

void Input::printNewDiagnostics(const ParticleNode& node) const {
    for (Diagnostic diagnostic : node.getDiagnostics()) {
        diagnostic.file = path;
        if (_printed.insert(diagnostic.message).second) std::cerr << diagnostic.toString() << '\n';
    }
}

double Input::previewTime() const {
    const Effect* effect = systems[0]->getEffect();
    return effect ? effect->get("previewTime").toNumber() : 0.0;
}

std::string Input::nameOf(const ParticleNode& node) const {
    if (!node.getName().empty()) return node.getName();
    if (node.getEffect() && !node.getEffect()->getName().empty()) return node.getEffect()->getName();
    return osgDB::getStrippedName(path);
}

} // namespace particleTools
