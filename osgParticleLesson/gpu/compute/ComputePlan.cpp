#include "gpu/compute/ComputePlan.h"

#include "gl/Compute.h"
#include "gpu/KernelText.h"
#include "kernel/Glsl.h"
#include "model/Mesh.h"

#include <GpuShaders.h>

namespace osgParticleLesson {
namespace {

std::string number(std::size_t value) { return std::to_string(value); }

std::size_t placeInOrder(const Wiring& wiring, std::size_t emitter) {
    return std::find(wiring.order.begin(), wiring.order.end(), emitter) - wiring.order.begin();
}

/// Prints the start that the step shader and the sort shader share.
std::string printComputeHead(const CompiledEffect& compiled, WindKind wind) {
    std::size_t mostTexels = 1;
    for (const EmitterPlan& plan : compiled.derived<GpuPlan>().emitters) mostTexels = std::max(mostTexels, plan.texels);
    return "#version 430\n" + printStepConstants() +
           printDefines({{"TILE", tileSize},
                         {"EMITTERS", compiled.emitters.size()},
                         {"MOST_TEXELS", mostTexels},
                         {"INPUT_TEXELS", (inputCountFor(compiled, wind) + 3) / 4},
                         {"MOST_QUADS", gl::mostQuadsPerDraw}}) +
           glslSupport() + shaders::control;
}

/// Prints a GLSL function that returns `valueOf(emitter)` for the current emitter.
std::string printLookUp(const CompiledEffect& compiled, const char* name,
                        const std::function<std::size_t(std::size_t)>& valueOf) {
    std::string text = std::string("uint ") + name + "() { return ";
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        text += "emitter == " + number(index) + "u ? " + number(valueOf(index)) + "u : ";
    return text + "0u; }\n";
}

std::string printSlotTexels(const CompiledEffect& compiled) {
    return printLookUp(compiled, "slotTexels",
                       [&](std::size_t index) { return compiled.derived<GpuPlan>().emitters[index].texels; });
}

/// Prints a GLSL function that runs the statements `bodyOf(emitter)` for the current emitter.
std::string printCases(const CompiledEffect& compiled, const char* signature,
                       const std::function<std::string(std::size_t)>& bodyOf) {
    std::string text = std::string(signature) + " {\n";
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        text += "if (emitter == " + number(index) + "u) {\n" + bodyOf(index) + "} else ";
    return text + "{}\n}\n";
}

/// Prints one statement for each of `count` attributes from `first` that has a column. `statement` is given the
/// column's word and the attribute's offset from `first`.
std::string printStored(const CompiledEmitter& emitter, int first, int count,
                        const std::function<std::string(const std::string& word, int part)>& statement) {
    std::string text;
    for (int part = 0; part < count; ++part)
        if (const Layout::Attribute& each = emitter.layout.attributes[first + part]; !each.constant)
            text += statement("words[" + number(each.column) + "]", part) + ";\n";
    return text;
}

/// Prints the GLSL that unpacks a `child` record: id, age, anchor, position, velocity, colour, any `spawned` words, and
/// any normal.
std::string printTakeChild(const CompiledEffect& compiled, const CompiledEmitter& emitter) {
    const bool spawns = compiled.variant.spawns;
    const int firstInherited = 16 + (spawns ? spawned::Count : 0);
    const auto take = [&](int first, int count, int from) {
        return printStored(emitter, first, count, [&](const std::string& word, int part) {
            return word + " = child[" + number(from + part) + "]";
        });
    };
    return take(attribute::Anchor, 3, 3) + take(attribute::Position, 3, 6) + take(attribute::Velocity, 3, 9) +
           take(attribute::Color, 4, 12) + take(attribute::FirstOwn, spawns ? spawned::Count : 0, 16) +
           take(emitter.layout.surfaceNormal.value_or(0), emitter.layout.surfaceNormal ? 3 : 0,
                firstInherited + static_cast<int>(compiled.wiring.inherited.size())) +
           take(emitter.layout.firstInherited, emitter.layout.inheritedCount, firstInherited);
}

/// Prints an EMIT for each target of the emitter's triggers. Shares of children are numbered by trigger and then by
/// target, as in LoggedStep::childShares.
std::string printEvents(const CompiledEffect& compiled, std::size_t index) {
    const Wiring& wiring = compiled.wiring;
    const CompiledEmitter& emitter = compiled.emitters[index];
    std::string text =
        wiring.reported[index].empty() || !compiled.variant.spawns
            ? ""
            : printStored(emitter, attribute::FirstOwn, spawned::Count, [](const std::string& word, int part) {
                  return "child[" + number(16 + part) + "] = " + word;
              });
    std::size_t share = 0;
    for (std::size_t which = 0; which < wiring.triggers.size(); ++which) {
        const Trigger& trigger = wiring.triggers[which];
        const std::size_t slot = std::find(wiring.reported[index].begin(), wiring.reported[index].end(), which) -
                                 wiring.reported[index].begin();
        for (const std::size_t target : trigger.targets) {
            if (trigger.reaction == Reaction::Emit && slot < wiring.reported[index].size())
                text += "EMIT(" + number(outcome::Count + slot * wiring.eventSlots()) + ", " +
                        number(index << 8U | trigger.moduleIndex) + "u, " + number(target) + "u, " + number(share) +
                        "u, " + (placeInOrder(wiring, target) <= placeInOrder(wiring, index) ? "true, " : "false, ") +
                        (emitter.world ? "true, " : "false, ") + (compiled.emitters[target].world ? "true" : "false") +
                        ")\n";
            ++share;
        }
    }
    return text;
}

std::string printEmitters(const CompiledEffect& compiled, ComputePlan& plan, WindKind wind) {
    const std::vector<CompiledEmitter>& emitters = compiled.emitters;
    const auto block = [&](std::size_t index, const Kernel& kernel) {
        return printKernelBlock(kernel, emitters[index].layout.columnCount, plan.tables);
    };
    std::string text =
        printSlotTexels(compiled) +
        printLookUp(compiled, "usedTexels",
                    [&](std::size_t index) {
                        return (emitters[index].layout.columnCount + (emitters[index].refills ? 4 : 3)) / 4;
                    }) +
        printLookUp(compiled, "level", [&](std::size_t index) { return plan.levels[index]; }) +
        printLookUp(compiled, "isInWorld", [&](std::size_t index) { return emitters[index].world; }) +
        printLookUp(compiled, "quadsEach", [&](std::size_t index) { return drawShapeOf(emitters[index].look).first; }) +
        printLookUp(compiled, "verticesEach",
                    [&](std::size_t index) { return drawShapeOf(emitters[index].look).second; });

    // The word after a particle's columns is 1 while it is a dead refill that waits to be born again.
    text += printCases(compiled, "void noteWaiting(inout bool waits, bool writes)", [&](std::size_t index) {
        const std::string word = "words[" + number(emitters[index].layout.columnCount) + "]";
        std::string refills = "false";
        for (std::size_t birthSource = 0; birthSource < emitters[index].birthSources.size(); ++birthSource)
            if (emitters[index].birthSources[birthSource]->refills())
                refills += " || words[ID_HIGH] >> BIRTH_SOURCE_SHIFT == " + number(birthSource) + "u";
        return !emitters[index].refills
                   ? "waits = false;\n"
                   : "if (writes) " + word + " = uint(waits && (" + refills + "));\nwaits = " + word + " != 0u;\n";
    });
    text += printCases(compiled, "void init(bool isChild)", [&](std::size_t index) {
        return (emitters[index].isFed ? "if (isChild) {\n" + printTakeChild(compiled, emitters[index]) +
                                            block(index, emitters[index].initFromEvent) + "} else "
                                      : "") +
               block(index, emitters[index].init);
    });
    text += printCases(compiled, "void takeSpawn(uint first)", [&](std::size_t index) {
        const auto take = [&](int attribute, int count, int from) {
            return printStored(emitters[index], attribute, count, [&](const std::string& word, int part) {
                return word + " = extra[first + " + number(from + part) + "u]";
            });
        };
        return compiled.variant.spawns ? take(attribute::Velocity, 3, 0) + take(attribute::FirstOwn, spawned::Count, 3)
                                       : "";
    });
    text += printCases(compiled, "void update(float stride)", [&](std::size_t index) {
        return block(index, inWind(compiled, emitters[index], emitters[index].anyUpdate, wind));
    });
    text += printCases(compiled, "void act(uint action)", [&](std::size_t index) {
        std::string cases;
        for (std::size_t action = 0; action < emitters[index].actions.size(); ++action)
            cases += "if (action == " + number(action) + "u) " + block(index, emitters[index].actions[action]);
        return cases;
    });
    return text +
           printCases(compiled, "void emitAll()", [&](std::size_t index) { return printEvents(compiled, index); });
}

} // namespace

std::pair<std::uint32_t, std::uint32_t> drawShapeOf(const Look& look) {
    if (look.primitive == Look::Primitive::Mesh)
        return {0, look.mesh ? static_cast<std::uint32_t>(3 * look.mesh->triangles.size()) : 0};
    return {look.primitive == Look::Primitive::Point   ? 0
            : look.primitive == Look::Primitive::Trail ? look.trailPoints
                                                       : 1,
            0};
}

ComputePlan::ComputePlan(const CompiledEffect& compiled, WindKind wind) : levels(compiled.emitters.size(), 1) {
    const Wiring& wiring = compiled.wiring;
    std::size_t mostEvents = 0;
    for (const std::size_t emitter : wiring.order) {
        for (const std::size_t reported : wiring.reported[emitter])
            for (const std::size_t target : wiring.triggers[reported].targets)
                if (wiring.triggers[reported].reaction == Reaction::Emit &&
                    placeInOrder(wiring, target) > placeInOrder(wiring, emitter))
                    levels[target] = std::max(levels[target], levels[emitter] + 1);
        levelCount = std::max(levelCount, levels[emitter]);
        mostEvents = std::max(mostEvents, wiring.reported[emitter].size());
        collides = collides || compiled.derived<GpuPlan>().emitters[emitter].collides;
        sorts = sorts || wantsSorting(compiled.emitters[emitter]);
    }
    const std::uint32_t spawnWords = compiled.variant.spawns ? spawned::Count : 0;
    const bool hasNormals = std::count(wiring.isTurned.begin(), wiring.isTurned.end(), true) > 0;
    const auto inherited = static_cast<int>(wiring.inherited.size());
    childTexels = (16 + spawnWords + inherited + (hasNormals ? 3 : 0) + 3) / 4;

    shader = printComputeHead(compiled, wind) +
             printDefines({{"LEVELS", levelCount},
                           {"COLLIDES", collides},
                           {"CAN_BE_EMPTIED", wiring.isStateful},
                           {"HAS_REFILLS", std::any_of(compiled.emitters.begin(), compiled.emitters.end(),
                                                       std::mem_fn(&CompiledEmitter::refills))},
                           {"HAS_CHILDREN", !wiring.triggers.empty()},
                           {"CHILD_TEXELS", childTexels},
                           {"CHILD_NORMAL", hasNormals ? 16 + spawnWords + inherited : 0},
                           {"CHILD_INHERITED", 16 + spawnWords},
                           {"INHERITED_WORDS", inherited},
                           {"EVENT_INHERITED", event::Inherited},
                           {"EVENT_NORMAL", event::Normal},
                           {"BATCH_WORDS", batchWords + (spawnWords > 0 ? 3 + spawnWords : 0)},
                           {"OUTCOME_COUNT", outcome::Count + mostEvents * wiring.eventSlots()},
                           {"MOST_HITS", mostHits},
                           {"ANCHOR", attribute::Anchor},
                           {"STEP_INPUT", input::Step},
                           {"ANCHOR_INPUT", input::Anchor},
                           {"ORIGIN_INPUT", input::EndOrigin},
                           {"AXES_INPUT", input::EndAxes},
                           {"INVERSE_INPUT", input::InverseAxes},
                           {"EVENT_WORDS", wiring.eventSlots()},
                           {"EVENT_BIRTHS", event::Births},
                           {"EVENT_FIRST", event::FirstBirth},
                           {"EVENT_MOMENT", event::Moment},
                           {"EVENT_POSITION", event::Position},
                           {"EVENT_VELOCITY", event::Velocity},
                           {"EVENT_COLOR", event::Color}}) +
             shaders::children + (compiled.colliders.empty() ? "" : shaders::sweep);
    for (std::size_t index = 0; index < compiled.colliders.size(); ++index)
        shader += "layout(binding = " + number(index) + ") uniform usamplerBuffer tree" + number(index) +
                  ";\n#define sweep" + number(index) + "(x, y, z, u, v, w) sweepTree(tree" + number(index) +
                  ", treeMatrix(" + number(index) + "u), vec3(x, y, z), vec3(u, v, w))\n";
    if (wind != WindKind::Uniform)
        shader += "layout(binding = " + number(compiled.colliders.size()) + ") uniform usamplerBuffer windTable;\n" +
                  shaders::wind;
    shader += printEmitters(compiled, *this, wind) + shaders::compute;
    tables.resize((tables.size() + 3) / 4 * 4);
}

std::string printSortShader(const CompiledEffect& compiled, const std::vector<std::size_t>& emitters) {
    const auto [quads, vertices] = drawShapeOf(compiled.emitters[emitters[0]].look);
    std::string text =
        printComputeHead(compiled, WindKind::Uniform) +
        printDefines({{"MEMBERS", emitters.size()}, {"QUADS_EACH", quads}, {"VERTICES_EACH", vertices}}) +
        "uint outcome[3];\nconst uint members[] = uint[](";
    for (const std::size_t index : emitters) text += number(index) + (index == emitters.back() ? "u);\n" : "u, ");
    text += printSlotTexels(compiled);
    return text +
           printCases(compiled, "void findCenter()",
                      [&](std::size_t index) {
                          if (std::find(emitters.begin(), emitters.end(), index) == emitters.end())
                              return std::string();
                          Kernel kernel = compiled.emitters[index].inView;
                          const int columns = compiled.emitters[index].layout.columnCount;
                          kernel.outputs.resize(3);
                          for (Kernel::Output& output : kernel.outputs) output.slot += columns;
                          std::vector<float> none;
                          return printKernelBlock(kernel, columns, none);
                      }) +
           shaders::sort;
}

} // namespace osgParticleLesson
