#include "gpu/Plan.h"

#include "kernel/Analysis.h"
#include "kernel/Glsl.h"
#include "kernel/Window.h"
#include "model/Text.h"

#include <GpuShaders.h>

namespace osgParticleLesson {
namespace {

std::string subscript(const char* array, int index) { return array + ("[" + std::to_string(index) + "]"); }

/// A block that runs the kernel on the slot's words. Its tables are added to the plan's.
std::string printBlock(const Kernel& kernel, int columns, EmitterPlan& plan) {
    const GlslBindings bindings{
        [](int number) { return subscript("inputs", number / 4) + "." + "xyzw"[number % 4]; },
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
        before += "#define " + name + "(index) fetchTable(" + std::to_string(plan.tables.size()) + "u + index)\n";
        after += "#undef " + name + "\n";
        plan.tables.insert(plan.tables.end(), kernel.tables[table]->begin(), kernel.tables[table]->end());
    }
    return "{\n" + before + printGlsl(kernel, bindings) + after + "}\n";
}

std::string printConstants(const CompiledEffect& compiled, const CompiledEmitter& emitter, const EmitterPlan& plan) {
    const int columns = emitter.layout.columnCount;
    std::string text = "#version 330\n";
    for (const auto& [name, value] :
         std::initializer_list<std::pair<const char*, std::size_t>>{{"TEXELS", plan.texels},
                                                                    {"INPUT_TEXELS", (compiled.inputCount() + 3) / 4},
                                                                    {"MOST_BATCHES", EmitterPlan::mostBatches},
                                                                    {"COLLIDES", plan.collides},
                                                                    {"REFILL_SLOTS", plan.rings.back().first},
                                                                    {"SPAWNER_SHIFT", spawnerShift},
                                                                    {"STEP_INPUT", input::Step},
                                                                    {"AGE", attribute::Age},
                                                                    {"ID_LOW", attribute::IdLow},
                                                                    {"ID_HIGH", attribute::IdHigh},
                                                                    {"BIRTHS", columns + record::Births},
                                                                    {"HITS", columns + record::Hits},
                                                                    {"FLAGS", columns + record::Flags},
                                                                    {"MOMENT", columns + record::Moment},
                                                                    {"STRIKES_FLAG", record::strikes},
                                                                    {"STOPS_FLAG", record::stops},
                                                                    {"OUTCOME_COUNT", outcome::Count},
                                                                    {"OUTCOME_DIES", outcome::Dies},
                                                                    {"OUTCOME_STRIKES", outcome::Strikes},
                                                                    {"OUTCOME_STOPS", outcome::Stops},
                                                                    {"OUTCOME_MOMENT", outcome::Moment}})
        text += glslDefine(name, value);
    return text + "const uint empty = " + std::to_string(bitsOf(record::empty)) +
           "u;\nconst float skinAtOrigin = " + formatNumber(skinAtOrigin) + ";\nconst float skinGrowth = float(" +
           formatNumber(skinGrowth) + ");\n" + shaders::slots;
}

std::string printStepShader(const CompiledEffect& compiled, const CompiledEmitter& emitter, EmitterPlan& plan) {
    const int columns = emitter.layout.columnCount;
    std::string text =
        printConstants(compiled, emitter, plan) + glslSupport() + (plan.trees.empty() ? "" : shaders::sweep);
    for (std::size_t index = 0; index < plan.trees.size(); ++index) {
        const std::string own = std::to_string(index);
        text += "uniform usamplerBuffer tree" + own + ";\nuniform mat4 toMesh" + own + ";\n#define sweep" +
                std::to_string(plan.trees[index]) + "(x, y, z, u, v, w) sweepTree(tree" + own + ", toMesh" + own +
                ", vec3(x, y, z), vec3(u, v, w))\n";
    }
    text += "void init() " + printBlock(emitter.init, columns, plan) + "void update(float stride) " +
            printBlock(emitter.anyUpdate, columns, plan) + "void act(int action) {\n";
    for (std::size_t action = 0; action < emitter.actions.size(); ++action)
        text += "if (action == " + std::to_string(action) + ") " + printBlock(emitter.actions[action], columns, plan);
    text += "}\n";
    text += "uniform uvec4 spawns[" + std::to_string(EmitterPlan::spawnTexels * EmitterPlan::mostBatches) +
            "];\nvoid takeSpawn(int batch) {\n";
    for (int word = 0; word < 3 + spawned::Count && compiled.variant.spawns; ++word)
        if (const Layout::Attribute& target =
                emitter.layout.attributes[word < 3 ? attribute::Velocity + word : attribute::FirstOwn + word - 3];
            !target.constant)
            text += subscript("words", target.column) + " = spawns[" + std::to_string(EmitterPlan::spawnTexels) +
                    " * batch + " + std::to_string(word / 4) + "]." + "xyzw"[word % 4] + ";\n";
    text += "}\n";
    std::string stores;
    for (std::size_t texel = 0; texel < plan.texels; ++texel) {
        text += "flat out uvec4 texel" + std::to_string(texel) + ";\n";
        stores += "texel" + std::to_string(texel) + " = WORDS(" + std::to_string(4 * texel) + ");\n";
    }
    return text + "void store() {\n" + stores + "}\n" + shaders::step;
}

} // namespace

EmitterPlan::EmitterPlan(const CompiledEffect& compiled, const CompiledEmitter& emitter)
    : collides(!emitter.update.full.code.empty()), range(findRange(compiled, emitter, 0.0)) {
    constexpr double farthestUseful = 1e4;
    if (range > farthestUseful) range = std::numeric_limits<double>::infinity();
    texels = (emitter.layout.columnCount + (collides ? record::Count : record::Flags) + 3) / 4;
    const ParameterValues unused(compiled.parameters.size());
    for (const std::unique_ptr<Spawner>& spawner : emitter.spawners) {
        if (!spawner->refills()) continue;
        rings.push_back(
            {slots, std::min(static_cast<std::uint32_t>(spawner->total(0.0, unused, 0)), emitter.capacity - slots)});
        slots += rings.back().size;
    }
    std::size_t refill = 0;
    for (const std::unique_ptr<Spawner>& spawner : emitter.spawners)
        ringOf.push_back(spawner->refills() ? refill++ : rings.size());
    rings.push_back({slots, refill < emitter.spawners.size() ? emitter.capacity - slots : 0});
    slots += rings.back().size;

    for (const Kernel* kernel : {&emitter.init, &emitter.anyUpdate})
        for (const int collider : findReads(*kernel, Op::Sweep))
            if (std::find(trees.begin(), trees.end(), collider) == trees.end()) trees.push_back(collider);
    stepShader = printStepShader(compiled, emitter, *this);
    tables.resize((tables.size() + 3) / 4 * 4);
    filterVertexShader = printConstants(compiled, emitter, *this) + shaders::filterVertex;
    filterGeometryShader = std::string("#version 330\n") + shaders::filterGeometry;
}

GpuPlan::GpuPlan(const CompiledEffect& compiled) {
    for (const CompiledEmitter& emitter : compiled.emitters) emitters.emplace_back(compiled, emitter);
}

std::size_t GpuPlan::bytes() const {
    // There are two sets of slots.
    std::size_t texels = 0;
    for (const EmitterPlan& plan : emitters) texels += 2 * plan.texels * plan.slots;
    return texels * 4 * sizeof(float);
}

std::string findGpuRefusal(const CompiledEffect& compiled, const ParameterValues& values, std::size_t memoryLimit) {
    constexpr std::size_t mostTrees = stepUnit::Count - stepUnit::FirstTree;
    if (!compiled.wiring.triggers.empty())
        return compiled.wiring.triggers[0].module->getType() + " with 'do " +
               compiled.wiring.triggers[0].module->get("do").text +
               "' acts beyond one particle, which only the CPU can follow";
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        const std::string name = describeEmitter(compiled, index);
        if (const double needed = findDemand(compiled, index, values); needed > emitter.capacity)
            return name + " needs a capacity of " + formatNumber(needed) +
                   " there, which is its births over its longest life";
        if (compiled.derived<GpuPlan>().emitters[index].trees.size() > mostTrees)
            return name + " has more than " + std::to_string(mostTrees) + " mesh colliders";
    }

    const std::size_t bytes = compiled.derived<GpuPlan>().bytes();
    if (bytes > memoryLimit)
        return "its capacities take " + std::to_string(bytes) + " bytes there, and its memory limit is " +
               std::to_string(memoryLimit);
    return {};
}

} // namespace osgParticleLesson
