// It runs the reference compiler from bash, so it is left out of builds for Windows.
#ifndef _WIN32
#include "gpu/compute/ComputePlan.h"
#include "kernel/Compilation.h"
#include "render/Material.h"
#include "support/Presets.h"
#include "support/Shell.h"
#include "wind/WindSampling.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <set>

namespace tests {
namespace {

/// Mesa forgives much that other drivers do not. The reference compiler forgives nothing.
class ShaderFiles {
public:
    void add(const std::string& stage, const std::string& source) {
        if (!source.empty() && _known.insert(source).second)
            _folder.write(std::to_string(_known.size()) + "." + stage, source);
    }

    void add(const osg::Program& program) {
        add("vert", program.getShader(0)->getShaderSource());
        add("frag", program.getShader(1)->getShaderSource());
    }

    std::size_t count() const { return _known.size(); }
    Outcome compile() const {
        return runScript(_folder, "shopt -s nullglob; glslangValidator --quiet *.vert *.frag *.geom *.comp");
    }

private:
    TemporaryFolder _folder;
    std::set<std::string> _known;
};

/// The plain one, one feature in turn, and hooks with all that go together.
void addVariants(ShaderFiles& files, const ShaderFamily& family, unsigned int& nextFeature) {
    static const ShaderHook hook = logarithmicDepth(1e6);
    files.add(family.program({}));
    files.add(family.program({1U << (nextFeature++ % ShaderVariant::featureCount), {}}));
    files.add(family.program({(1U << ShaderVariant::featureCount) - 1 - ShaderVariant::DepthOnly,
                              {hook.vertex, hook.fragment, hook.depth}}));
}

TEST(SpritePrograms, AreAFewSupersetsForAnyMixOfPresets) {
    std::set<const ShaderFamily*> families;
    SpriteStyle mixed;
    for (const std::string& name : presetNames) {
        const auto compiled = Compilation::of(loadEffect(dataPath("effects/" + name + ".osgt")))->compiled();
        for (const Material& material : Materials::of(*compiled, ParticleSource::cpu()).batches) {
            if (!material.canBeRecords()) continue;
            mixed = material.style.unitedWith(mixed);
            for (const SpriteStyle& style : {material.style, mixed}) {
                EXPECT_EQ(SpriteState::of(style).style.features & style.features, style.features);
                if (!style.depth.clamps) families.insert(SpriteState::of(style).shaders.get());
            }
        }
    }
    EXPECT_EQ(families.size(), 3U);
}

TEST(Glslang, AcceptsTheShadersOfEveryModulePresetAndHostVariant) {
    std::vector<std::string> paths{SOURCE_DIR "/tests/fixtures/version1/scene.osgt"};
    for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/data/effects"))
        if (entry.path().extension() == ".osgt") paths.push_back(entry.path().string());
    std::vector<osg::ref_ptr<Effect>> effects;
    for (const std::string& path : paths)
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*makeNode(loadFile(path).object)))
            effects.emplace_back(node->getEffect());
    for (const ModuleInfo* type : Module::getTypes()) {
        effects.push_back(parseEmitter("Rate { }; softness 1; lighting 1; depthWrite true"));
        effects.back()->getEmitters()[0]->addModule(type->name);
        if (type->name == "Tube" || type->name == "Glare") effects.back()->getEmitters()[0]->set("depthWrite", false);
    }

    ShaderFiles files;
    unsigned int nextFeature = 0;
    std::set<std::shared_ptr<const ShaderFamily>> families;
    for (const osg::ref_ptr<Effect>& effect : effects) {
        Variant variant;
        variant.spawns = effect->getName().rfind("Impact", 0) == 0 || effect->getName() == "Explosion";
        const std::shared_ptr<const CompiledEffect> compiled =
            CompiledEffect::variantOf(Compilation::of(effect)->compiled(), variant);
        for (const ParticleSource* source : {&ParticleSource::cpu(), &ParticleSource::gpu()})
            for (const Material& material : Materials::of(*compiled, *source).batches)
                for (const std::shared_ptr<const ShaderFamily>& family : {material.shaders, material.tableShaders})
                    if (family && families.insert(family).second) addVariants(files, *family, nextFeature);
        files.add("comp", compiled->derived<ComputePlan>().shader);
        for (const Batch& batch : findBatches(*compiled))
            if (wantsSorting(compiled->emitters[batch[0]])) files.add("comp", printSortShader(*compiled, batch));
        if (!compiled->wiring.triggers.empty()) continue;
        for (const EmitterPlan& plan : compiled->derived<GpuPlan>().emitters) {
            files.add("vert", plan.stepShader);
            files.add("vert", plan.filterVertexShader);
            files.add("geom", plan.filterGeometryShader);
        }
    }
    for (const unsigned int features : {0U, +SpriteStyle::Lighting, +SpriteStyle::Ribbons})
        for (const auto& [pictures, images] : {std::pair(SpriteStyle::BuiltInSprites, 0U),
                                               {SpriteStyle::ImageCells, 1U},
                                               {SpriteStyle::BuiltInSprites, 8U}})
            addVariants(files, *SpriteState::of({{}, features | pictures, images}).shaders, nextFeature);
    for (const unsigned int features : {SpriteStyle::Marks, SpriteStyle::Veil})
        addVariants(files, *SpriteState::of({{}, features | SpriteStyle::Softness, 1}).shaders, nextFeature);
    const auto dragged = Compilation::of(parseEmitter("Rate { }; Drag { }"))->compiled();
    for (const WindKind kind : {WindKind::Flat, WindKind::GlobeProfile, WindKind::GlobeGrid}) {
        files.add("comp", derivedFor<ComputePlan>(*dragged, kind).shader);
        files.add("vert", derivedFor<GpuPlan>(*dragged, kind).emitters.at(0).stepShader);
    }

    EXPECT_GT(files.count(), 300U);
    const Outcome outcome = files.compile();
    EXPECT_EQ(outcome.status, 0) << outcome.error
                                 << outcome.out.substr(std::min(outcome.out.find("ERROR"), outcome.out.size()), 2000);
}

} // namespace
} // namespace tests
#endif
