#include "collision/Colliders.h"

#include "base/Text.h"

#include <set>

namespace osgParticleLesson {

void Colliders::set(const std::string& name, const std::shared_ptr<const Collidable>& geometry,
                    const osg::Matrixd& toWorld) {
    const osg::Matrixd usable = isUsablePlacement(toWorld) ? toWorld : osg::Matrixd();
    const auto known = _colliders.find(name);
    _hasChanged = _hasChanged || (known == _colliders.end() ? nullptr : known->second.geometry) != geometry;
    if (!geometry) _colliders.erase(name);
    else if (_colliders[name].geometry == geometry) place(name, toWorld);
    else _colliders[name] = {geometry, usable, usable, usable, geometry->revision()};
}

void Colliders::place(const std::string& name, const osg::Matrixd& toWorld) {
    const auto found = _colliders.find(name);
    if (found == _colliders.end() || !isUsablePlacement(toWorld)) return;
    _hasChanged = _hasChanged || found->second.next != toWorld;
    found->second.next = toWorld;
}

bool Colliders::takeChange() {
    for (auto& [name, collider] : _colliders)
        if (const std::uint64_t revision = collider.geometry->revision();
            std::exchange(collider.revision, revision) != revision)
            _hasChanged = true;
    return std::exchange(_hasChanged, false);
}

void Colliders::setInputs(const CompiledEffect& compiled, std::optional<double> share, const osg::Matrixd& start,
                          const osg::Matrixd& end, Inputs& inputs) const {
    for (std::size_t index = 0; index < compiled.colliders.size(); ++index) {
        const ColliderUse& use = compiled.colliders[index];
        const auto found = _colliders.find(use.name);
        if (use.name == sceneryName) inputs.setWord(input::HasScenery, found == _colliders.end() ? 0.0F : 1.0F);
        if (found == _colliders.end()) {
            inputs.setCollider(use, index, {}, {});
            continue;
        }
        const Collider& collider = found->second;
        const osg::Matrixd fromMesh = osg::Matrixd::translate(collider.geometry->origin());
        const auto toParticles = [&](const osg::Matrixd& toWorld, const osg::Matrixd& emitter) {
            return fromMesh * toWorld *
                   (use.world ? osg::Matrixd::translate(-inputs.anchor()) : osg::Matrixd::inverse(emitter));
        };
        const osg::Matrixd before = toParticles(share ? collider.atStep : collider.next, start);
        const osg::Matrixd after =
            toParticles(share ? between(collider.atTime, collider.next, *share) : collider.next, end);
        inputs.setCollider(use, index, {collider.geometry, osg::Matrixd::inverse(after)},
                           before == after ? osg::Matrixd() : osg::Matrixd::inverse(before) * after);
    }
}

void Colliders::passStep(double share) {
    for (auto& [name, collider] : _colliders) collider.atStep = between(collider.atTime, collider.next, share);
}

void Colliders::arrive(bool rests) {
    for (auto& [name, collider] : _colliders) {
        collider.atTime = collider.next;
        if (rests) collider.atStep = collider.next;
    }
}

Diagnostics Colliders::diagnose(const CompiledEffect& compiled) const {
    Diagnostics diagnostics;
    std::set<std::string> seen;
    for (const ColliderUse& use : compiled.colliders) {
        const auto found = _colliders.find(use.name);
        const std::string flaws =
            found == _colliders.end() ? "no node has that name, so nothing hits it" : found->second.geometry->flaws();
        if (!flaws.empty() && use.name != sceneryName && seen.insert(use.name).second)
            diagnostics.push_back({Diagnostic::Severity::Warning, "collider " + cite(use.name) + ": " + flaws, {}, 0});
    }
    return diagnostics;
}

} // namespace osgParticleLesson
