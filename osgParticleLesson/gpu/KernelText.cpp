#include "gpu/KernelText.h"

#include "base/Text.h"
#include "gpu/Plan.h"
#include "kernel/Glsl.h"

namespace osgParticleLesson {

std::string subscript(const char* array, int index) { return array + ("[" + std::to_string(index) + "]"); }

std::string printKernelBlock(const Kernel& kernel, int columns, std::vector<float>& tables) {
    const GlslBindings bindings{
        [&](int number) { return subscript("inputs", number / 4) + "." + "xyzw"[number % 4]; },
        [&](int column) { return column == columns ? "floatBitsToUint(stride)" : subscript("words", column); },
        [&](int slot, const std::string& result, Type type) {
            const std::string bits = type == Type::Float ? "floatBitsToUint(" + result + ")" : "uint(" + result + ")";
            return (slot < columns ? subscript("words", slot) : subscript("outcome", slot - columns)) + " = " + bits +
                   ";";
        }};
    std::string before;
    std::string after;
    for (std::size_t table = 0; table < kernel.tables.size(); ++table) {
        const std::string name = "fetch" + std::to_string(table);
        before += "#define " + name + "(index) fetchTable(" + std::to_string(tables.size()) + "u + index)\n";
        after += "#undef " + name + "\n";
        tables.insert(tables.end(), kernel.tables[table]->begin(), kernel.tables[table]->end());
    }
    return "{\n" + before + printGlsl(kernel, bindings) + after + "}\n";
}

std::string printDefines(std::initializer_list<std::pair<const char*, std::size_t>> defines) {
    std::string text;
    for (const auto& [name, value] : defines) text += glslDefine(name, value);
    return text;
}

std::string printStepConstants() {
    return printDefines({{"BIRTH_SOURCE_SHIFT", birthSourceShift},
                         {"AGE", attribute::Age},
                         {"ID_LOW", attribute::IdLow},
                         {"ID_HIGH", attribute::IdHigh},
                         {"OUTCOME_DIES", outcome::Dies},
                         {"OUTCOME_STRIKES", outcome::Strikes},
                         {"OUTCOME_STOPS", outcome::Stops},
                         {"OUTCOME_MOMENT", outcome::Moment}}) +
           "const uint empty = " + std::to_string(bitsOf(record::empty)) +
           "u;\nconst float skinAtOrigin = " + formatNumber(skinAtOrigin) + ";\nconst float skinGrowth = float(" +
           formatNumber(skinGrowth) + ");\n";
}

} // namespace osgParticleLesson
