#pragma once

#include "marks/MarkList.h"
#include "sim/MarkSink.h"

namespace osgParticleLesson {

/// Runs the birth kernel on the births that it is given, and adds the marks to their emitters' lists.
class MarkBirths final : public MarkSink {
public:
    void add(const Timeline& timeline, std::size_t emitter, Span<const Births> births) override;
    void add(const Timeline& timeline, std::size_t emitter, Span<const ChildBirth> children) override;

    std::vector<MarkList>* lists = nullptr; ///< A list is added if the emitter has none.
    std::uint32_t origin = 0;               ///< For Mark::origin.
    bool hasAdded = false;
};

/// The list of that emitter, which is added if there is none.
MarkList& listFor(std::vector<MarkList>& lists, const std::shared_ptr<const CompiledEffect>& compiled,
                  std::size_t emitter);

} // namespace osgParticleLesson
