#include "marks/MarkCode.h"

#include <algorithm>
#include <map>

namespace osgParticleLesson {
namespace {

/// Each view gives these. The span stays 0, since a mark's age is exact.
bool isInputOfView(int number) {
    return number == input::Span || (number >= input::Shift && number <= input::TrailPoint);
}

std::vector<int> findRowReads(const Marking& marking, Op source) {
    std::set<int> all;
    for (const Kernel* const kernel : {&marking.inView, &marking.extent})
        for (const int number : findReads(*kernel, source))
            if (source == Op::Input ? !isInputOfView(number) : number != attribute::Age) all.insert(number);
    return {all.begin(), all.end()};
}

/// For CompiledEffect::derived().
struct AllMarkCode {
    explicit AllMarkCode(const CompiledEffect& compiled) {
        for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
            if (compiled.emitters[index].marking) byEmitter.try_emplace(index, compiled.emitters[index], index);
    }

    std::map<std::size_t, MarkCode> byEmitter;
};

} // namespace

const MarkCode& MarkCode::of(const CompiledEffect& compiled, std::size_t emitter) {
    return compiled.derived<AllMarkCode>().byEmitter.at(emitter);
}

MarkCode::MarkCode(const CompiledEmitter& source, std::size_t number)
    : emitter(source), index(number), columns(findRowReads(*source.marking, Op::Attribute)),
      inputs(findRowReads(*source.marking, Op::Input)),
      birth(source.init, {source.layout.columnCount, true}, Packing::Lanes),
      childBirth(source.initFromEvent, {source.layout.columnCount, true}, Packing::Lanes),
      inView(readingRows(source.marking->inView)), extent(readingRows(source.marking->extent)) {
    for (Code* const code : {&inView, &extent}) code->alsoRead(static_cast<int>(rowSize()));
}

Kernel MarkCode::readingRows(Kernel kernel) const {
    const auto placeOf = [](const std::vector<int>& numbers, std::uint32_t number) {
        return static_cast<std::uint32_t>(std::find(numbers.begin(), numbers.end(), static_cast<int>(number)) -
                                          numbers.begin());
    };
    for (Instruction& each : kernel.code) {
        if (each.op == Op::Attribute) {
            each.immediate = each.immediate == attribute::Age ? ageColumn : 1 + placeOf(columns, each.immediate);
        } else if (each.op == Op::Input && !isInputOfView(static_cast<int>(each.immediate))) {
            each.op = Op::Attribute;
            each.immediate = 1 + static_cast<std::uint32_t>(columns.size()) + placeOf(inputs, each.immediate);
        }
    }
    return kernel;
}

} // namespace osgParticleLesson
