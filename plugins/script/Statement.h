#pragma once

#include "script/Words.h"

namespace osgParticleLesson::importers {

/// A property or a block of the grammar that .particle, .pu and .material files share.
struct Statement {
    /// Its values, with spaces between them.
    std::string joined() const;
    /// What tells a block from others with its keyword. An emitter's or an affector's type is no name.
    std::string name() const;
    /// Empty where there is none.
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

/// The top level of a file. A block with no keyword becomes a `particle_system`. Throws Refusal.
std::vector<Statement> parseScript(std::string_view text, const Place& file, Report& report);

} // namespace osgParticleLesson::importers
