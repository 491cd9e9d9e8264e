#include "kernel/Glsl.h"

#include <array>
#include <charconv>
#include <cmath>

namespace osgParticleLesson {
namespace {

std::string variable(int index) { return "v" + std::to_string(index); }

std::string fromBits(const std::string& bits, Type type) {
    return type == Type::Float ? "uintBitsToFloat(" + bits + ")" : bits;
}

std::string literal(const Instruction& instruction) {
    if (instruction.type == Type::Boolean) return instruction.immediate != 0 ? "true" : "false";
    const float number = floatOf(instruction.immediate);
    if (instruction.type == Type::Uint || !std::isfinite(number))
        return fromBits(std::to_string(instruction.immediate) + "u", instruction.type);
    return glslFloat(number);
}

std::string expression(const Instruction& instruction, const GlslBindings& bindings) {
    const std::string a = variable(instruction.arguments[0]);
    const std::string b = variable(instruction.arguments[1]);
    const bool logical = instruction.type == Type::Boolean;
    const int number = static_cast<int>(instruction.immediate);
    switch (instruction.op) {
    case Op::Constant: return literal(instruction);
    case Op::Input: return fromBits(bindings.input(number), instruction.type);
    case Op::Attribute: return fromBits(bindings.column(number), instruction.type);
    case Op::Add:
    case Op::IntAdd: return a + " + " + b;
    case Op::Subtract: return number != 0 ? "OPL_CANCEL(" + a + ", " + b + ")" : a + " - " + b;
    case Op::Multiply: return a + " * " + b;
    case Op::Divide: return a + " / " + b;
    case Op::Min: return "min(" + a + ", " + b + ")";
    case Op::Max: return "max(" + a + ", " + b + ")";
    case Op::Abs: return "abs(" + a + ")";
    case Op::Sqrt: return "sqrt(" + a + ")";
    case Op::Floor: return "floor(" + a + ")";
    case Op::Sine: return "sin(6.28318531 * (" + a + " - floor(" + a + " + 0.5)))";
    case Op::Exp: return "exp(" + a + ")";
    case Op::Log: return "log(" + a + ")";
    case Op::Less: return a + " < " + b;
    case Op::LessEqual: return a + " <= " + b;
    case Op::And: return a + (logical ? " && " : " & ") + b;
    case Op::Or: return a + (logical ? " || " : " | ") + b;
    case Op::Xor: return a + (logical ? " ^^ " : " ^ ") + b;
    case Op::Select: return a + " ? " + b + " : " + variable(instruction.arguments[2]);
    case Op::IntEqual: return a + " == " + b;
    case Op::ToFloat: return "float(" + a + ")";
    case Op::ToInt: return "uint(" + a + ")";
    case Op::Hash: return "hashMix(" + a + " + " + b + ")";
    case Op::Unit: return "float(" + a + " >> 8u) / 16777216.0";
    case Op::Fetch: return "fetch" + std::to_string(number) + "(" + a + ")";
    case Op::ContactField: return a + "[" + std::to_string(number) + "]";
    case Op::Sample:
    case Op::Sweep: break;
    }
    std::string arguments;
    for (const int argument : instruction.arguments)
        if (argument != Instruction::none) arguments += ", " + variable(argument);
    return (instruction.op == Op::Sample ? "sampleWind" : "sweep" + std::to_string(number)) + "(" +
           arguments.substr(2) + ")";
}

} // namespace

std::string printGlsl(const Kernel& kernel, const GlslBindings& bindings) {
    const std::array<const char*, 4> typeNames{"float ", "uint ", "bool ", "float[5] "};
    std::string text;
    for (std::size_t index = 0; index < kernel.code.size(); ++index) {
        const Instruction& instruction = kernel.code[index];
        text += typeNames.at(static_cast<std::size_t>(instruction.type)) + variable(static_cast<int>(index)) + " = " +
                expression(instruction, bindings) + ";\n";
    }
    for (const Kernel::Output& output : kernel.outputs)
        text += bindings.store(output.slot, variable(output.instruction), kernel.code[output.instruction].type) + "\n";
    return text;
}

std::string glslFloat(double number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(number),
                                         std::chars_format::scientific)
                               .ptr};
}

std::string glslSupport() {
    // GLSL 3.30 has no `precise`, but no sum can be reordered across a min().
    return "#define OPL_CANCEL(a, b) min((a) - (b), 3e38)\n"
           "uint hashMix(uint bits) {\n"
           "bits = (bits ^ (bits >> 16u)) * " +
           std::to_string(firstHashMultiplier) +
           "u;\n"
           "bits = (bits ^ (bits >> 13u)) * " +
           std::to_string(secondHashMultiplier) +
           "u;\n"
           "return bits ^ (bits >> 16u);\n}\n";
}

} // namespace osgParticleLesson
