#include "gpu/Plan.h"

#include "base/Text.h"
#include "gpu/KernelText.h"
#include "kernel/Analysis.h"
#include "kernel/Glsl.h"
#include "kernel/Window.h"

#include <GpuShaders.h>

namespace osgParticleLesson {
namespace {

std::string printConstants(const CompiledEffect& compiled, const CompiledEmitter& emitter, const EmitterPlan& plan,
                           WindKind wind) {
    const int columns = emitter.layout.columnCount;
    return "#version 330\n" + printStepConstants() +
           printDefines({{"TEXELS", plan.texels},
                         {"INPUT_TEXELS", (inputCountFor(compiled, wind) + 3) / 4},
                         {"MOST_BATCHES", EmitterPlan::mostBatches},
                         {"COLLIDES", plan.collides},
                         {"REFILL_SLOTS", plan.rings.back().first},
                         {"STEP_INPUT", input::Step},
                         {"BIRTHS", columns + record::Births},
                         {"HITS", columns + record::Hits},
                         {"FLAGS", columns + record::Flags},
                         {"MOMENT", columns + record::Moment},
                         {"STRIKES_FLAG", record::strikes},
                         {"STOPS_FLAG", record::stops},
                         {"OUTCOME_COUNT", outcome::Count}}) +
           shaders::slots;
}

std::string printStepShader(const CompiledEffect& compiled, const CompiledEmitter& emitter, EmitterPlan& plan,
                            WindKind wind) {
    const int columns = emitter.layout.columnCount;
    std::string text =
        printConstants(compiled, emitter, plan, wind) + glslSupport() + (plan.trees.empty() ? "" : shaders::sweep);
    if (wind != WindKind::Uniform) text += std::string("uniform usamplerBuffer windTable;\n") + shaders::wind;
    for (std::size_t index = 0; index < plan.trees.size(); ++index) {
        const std::string own = std::to_string(index);
        text += "uniform usamplerBuffer tree" + own + ";\nuniform mat4 toMesh" + own + ";\n#define sweep" +
                std::to_string(plan.trees[index]) + "(x, y, z, u, v, w) sweepTree(tree" + own + ", toMesh" + own +
                ", vec3(x, y, z), vec3(u, v, w))\n";
    }
    text += "void init() " + printKernelBlock(emitter.init, columns, plan.tables) + "void update(float stride) " +
            printKernelBlock(inWind(compiled, emitter, emitter.anyUpdate, wind), columns, plan.tables) +
            "void act(int action) {\n";
    for (std::size_t action = 0; action < emitter.actions.size(); ++action)
        text += "if (action == " + std::to_string(action) + ") " +
                printKernelBlock(emitter.actions[action], columns, plan.tables);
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

EmitterPlan::EmitterPlan(const CompiledEffect& compiled, const CompiledEmitter& emitter, WindKind wind)
    : collides(!emitter.update.full.code.empty()), range(findRange(compiled, emitter, 0.0)) {
    constexpr double farthestUseful = 1e4;
    if (range > farthestUseful) range = std::numeric_limits<double>::infinity();
    capacity = emitter.capacity;
    texels = (emitter.layout.columnCount + (collides ? record::Count : record::Flags) + 3) / 4;
    const ParameterValues unused(compiled.parameters.size());
    for (const std::unique_ptr<BirthSource>& birthSource : emitter.birthSources) {
        if (!birthSource->refills()) continue;
        rings.push_back({slots, std::min(static_cast<std::uint32_t>(birthSource->mostWithin(0.0, unused)),
                                         emitter.capacity - slots)});
        slots += rings.back().size;
    }
    std::size_t refill = 0;
    for (const std::unique_ptr<BirthSource>& birthSource : emitter.birthSources)
        ringOf.push_back(birthSource->refills() ? refill++ : rings.size());
    rings.push_back({slots, refill < emitter.birthSources.size() ? emitter.capacity - slots : 0});
    slots += rings.back().size;

    for (const Kernel* kernel : {&emitter.init, &emitter.anyUpdate})
        for (const int collider : findReads(*kernel, Op::Sweep))
            if (std::find(trees.begin(), trees.end(), collider) == trees.end()) trees.push_back(collider);
    stepShader = printStepShader(compiled, emitter, *this, wind);
    tables.resize((tables.size() + 3) / 4 * 4);
    filterVertexShader = printConstants(compiled, emitter, *this, WindKind::Uniform) + shaders::filterVertex;
    filterGeometryShader = std::string("#version 330\n") + shaders::filterGeometry;
}

GpuPlan::GpuPlan(const CompiledEffect& compiled, WindKind wind) {
    for (const CompiledEmitter& emitter : compiled.emitters) emitters.emplace_back(compiled, emitter, wind);
}

std::size_t GpuPlan::bytes() const {
    // The buffer slots are double-buffered.
    std::size_t texels = 0;
    for (const EmitterPlan& plan : emitters) texels += 2 * plan.texels * plan.capacity;
    return texels * 4 * sizeof(float);
}

std::string findGpuRefusal(const CompiledEffect& compiled, std::size_t memoryLimit) {
    constexpr std::size_t mostTrees = stepUnit::Count - stepUnit::FirstTree;
    if (compiled.marksNeedParticles) return "its triggers decide where it leaves marks, which the CPU keeps";
    const GpuPlan& plan = compiled.derived<GpuPlan>();
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        if (plan.emitters[index].trees.size() > mostTrees)
            return describeEmitter(compiled, index) + " has more than " + std::to_string(mostTrees) + " mesh colliders";
    for (const Trigger& trigger : compiled.wiring.triggers)
        for (const std::size_t target : trigger.targets)
            if (compiled.variant.spawns && trigger.reaction == Reaction::Emit &&
                compiled.emitters[target].world != compiled.emitters[trigger.emitter].world)
                return "it is spawned, and " + describeEmitter(compiled, target) +
                       " is fed by an emitter that has another space";
    if (plan.bytes() > memoryLimit)
        return "its capacities take " + std::to_string(plan.bytes()) + " bytes there, and its memory limit is " +
               std::to_string(memoryLimit);
    return {};
}

std::string findFeedbackRefusal(const CompiledEffect& compiled, const ParameterValues& values) {
    if (!compiled.wiring.triggers.empty())
        return compiled.wiring.triggers[0].module->getType() + " with 'do " +
               compiled.wiring.triggers[0].module->get("do").text +
               "' acts beyond one particle, which needs OpenGL 4.3";
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        if (const double needed = findDemand(compiled, index, values); needed > compiled.emitters[index].capacity)
            return describeEmitter(compiled, index) + " needs a capacity of " + formatNumber(needed) +
                   " without OpenGL 4.3, which is its births over its longest life";
    return {};
}

} // namespace osgParticleLesson
