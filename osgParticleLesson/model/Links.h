#pragma once

#include "model/Validation.h"

/// Replaces Link modules by the emitters of the effects that they name, so that no later stage knows of links.
namespace osgParticleLesson {

/// The emitter's first Link that is on and has a file, or null.
const Module* linkOf(const EmitterConfig& emitter);

bool hasLinks(const Effect& effect);

/// Whether this thread is loading a file for an Expansion, which will follow that file's links itself.
bool isLoadingLink();

struct Expansion {
    /// It validates the effect too, which need have no links.
    Expansion(const Effect& source, Check check);

    /// A deep copy. The source's emitters keep their indices, and the linked ones follow. It is null if there is an
    /// error.
    osg::ref_ptr<Effect> effect;

    /// Their objects are the source's. What is wrong within a link is laid to its Link module.
    std::vector<Problem> problems;

    /// For each emitter of `effect`, the index of the source's emitter that it is, or whose Link it comes from.
    std::vector<std::size_t> holders;

    /// The paths on the disk of the linked files, at any depth.
    std::vector<std::string> files;
};

} // namespace osgParticleLesson
