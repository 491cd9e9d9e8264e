#pragma once

#include "script/Words.h"

namespace osgParticleLesson::importers {

/// A property or a block of the grammar that .particle, .pu and .material files share.
struct Statement {
    /// Returns the values, with spaces between them.
    std::string joined() const;
    /// Returns the block's name, which does not include the type of an emitter or an affector.
    std::string name() const;
    /// Returns an empty string if there is no value at that index.
    std::string value(std::size_t index) const { return index < values.size() ? values[index] : ""; }

    std::string keyword;
    std::vector<std::string> values;
    std::vector<std::string> parents;
    std::vector<Statement> children;
    Place place;
    bool isBlock = false;
    bool isAbstract = false;
};

inline constexpr int deepestNesting = 64;

/// Returns the top-level statements of a file. A block with no keyword becomes a `particle_system`. Throws Refusal.
std::vector<Statement> parseScript(std::string_view text, const Place& file, Report& report);

} // namespace osgParticleLesson::importers
