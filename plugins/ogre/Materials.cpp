#include "ogre/Materials.h"

#include "script/Encodings.h"

#include <osgDB/FileNameUtils>

namespace osgParticleLesson::importers {

namespace {

Settings readBlending(Fields& pass) {
    static const std::map<std::string, std::pair<std::string, std::string>> kinds{
        {"add", {"one", "one"}},
        {"alpha_blend", {"sourceAlpha", "oneMinusSourceAlpha"}},
        {"colour_blend", {"sourceColor", "oneMinusSourceColor"}},
        {"modulate", {"destinationColor", "zero"}},
        {"replace", {"one", "zero"}}};
    static const std::map<std::string, std::string> factors{{"one", "one"},
                                                            {"zero", "zero"},
                                                            {"src_colour", "sourceColor"},
                                                            {"one_minus_src_colour", "oneMinusSourceColor"},
                                                            {"src_alpha", "sourceAlpha"},
                                                            {"one_minus_src_alpha", "oneMinusSourceAlpha"},
                                                            {"dest_colour", "destinationColor"},
                                                            {"one_minus_dest_colour", "oneMinusDestinationColor"},
                                                            {"dest_alpha", "destinationAlpha"},
                                                            {"one_minus_dest_alpha", "oneMinusDestinationAlpha"}};
    const Statement* const blend = pass.find("scene_blend");
    const Statement* const rejection = pass.find("alpha_rejection");
    if (rejection && !blend) {
        if (rejection->value(1) != "128")
            pass.warn(rejection, "is approximated: texels whose alpha is under a half are rejected");
        return {{"blend", "opaque"}};
    }
    if (rejection) pass.warn(rejection, "is skipped, because the pass blends");
    if (!blend) return blendOf("one", "zero");
    if (const auto kind = kinds.find(blend->value(0)); kind != kinds.end())
        return blendOf(kind->second.first, kind->second.second);
    if (factors.count(blend->value(0)) > 0 && factors.count(blend->value(1)) > 0)
        return blendOf(factors.at(blend->value(0)), factors.at(blend->value(1)));
    pass.warn(blend, "is unknown as " + cite(blend->joined()) + ", so alpha_blend is used");
    return {};
}

/// Returns the first block with that keyword, or an empty one. With `othersCount`, each later block gets a warning.
const Statement& firstOf(Fields& outer, const char* keyword, bool othersCount) {
    static const Statement empty;
    const std::vector<const Statement*> blocks = outer.all(keyword);
    for (std::size_t index = 1; othersCount && index < blocks.size(); ++index)
        outer.warn(blocks[index], "is skipped, because only the first is drawn");
    return blocks.empty() ? empty : *blocks[0];
}

/// Replaces a missing texture with the soft sprite. That fades by its alpha, so blend modes that ignore alpha are
/// dropped.
void useSoftSprite(Material& material) {
    material.addsSoftSprite = material.settings.count("destinationFactor") > 0 &&
                              isAmong(material.settings["destinationFactor"].text, "one oneMinusSourceColor");
    if (material.settings.count("blend") > 0 && material.settings["blend"].text != "additive")
        material.settings.erase("blend");
    for (const char* field : {"sourceFactor", "destinationFactor", "depthWrite", "sprite"})
        material.settings.erase(field);
}

} // namespace

std::optional<Statement> Materials::lookUp(const std::string& name) {
    if (const Statement* own = _script.find("material", name)) return _script.resolve(*own);
    if (!_files) {
        _files.emplace();
        for (const std::string& path : _finder.findAll(".material"))
            _files->push_back({{std::make_shared<const std::string>(path), 0}, {}, {}});
    }
    for (File& file : *_files) {
        try {
            if (!file.text) file.text.emplace() = readScriptText(file.place);
            if (file.text->find(name) == std::string::npos) continue;
            if (!file.script) file.script = std::make_unique<Script>(*file.text, file.place, _finder, _report);
            if (const Statement* found = file.script->find("material", name)) return file.script->resolve(*found);
        } catch (const Refusal& refusal) {
            if (!file.script) file.text = "";
            _report.warn(refusal.place, refusal.what());
        }
    }
    return std::nullopt;
}

void Materials::readTexture(Fields& material, Fields& pass, Material& result) {
    Fields unit(firstOf(pass, "texture_unit", true), _report);
    const Statement* texture = unit.find("texture");
    std::string name = texture ? texture->value(0) : "";
    const std::string alias = unit.find("texture_alias") ? unit.text("texture_alias") : unit.block().name();
    for (const Statement* setting : material.all("set_texture_alias")) {
        if (setting->value(0) != alias) continue;
        name = setting->value(1);
        texture = setting;
    }
    unit.accept("tex_address_mode filtering max_anisotropy mipmap_bias tex_coord_set");
    if (unit.text("colour_op") != "modulate") unit.skip("colour_op");
    unit.skip("anim_texture colour_op_ex alpha_op_ex scroll scroll_anim rotate rotate_anim scale wave_xform env_map");
    if (!texture && unit.find("anim_texture")) useSoftSprite(result);
    unit.finish();
    if (!texture) return;

    std::string path = _finder.find(name);
    if (path.empty()) path = _finder.find(texture->joined());
    if (path.empty()) {
        unit.warn(texture, "cannot find the texture " + cite(name) + ", so a soft sprite is drawn");
        return useSoftSprite(result);
    }
    result.settings.erase("sprite");
    result.settings["texture"] = osgDB::getSimpleFileName(path);
    result.folder = osgDB::getFilePath(path);
}

Material Materials::find(const Statement* use, Fields& user) {
    const std::string name = use ? use->joined() : "BaseWhite";
    if (isAmong(name, "BaseWhite BaseWhiteNoLighting"))
        return {{{"sprite", "square"}, {"blend", "opaque"}}, {}, 0.0, false};
    if (const auto known = _known.find(name); known != _known.end()) return known->second;
    const std::optional<Statement> block = lookUp(name);
    if (!block) {
        user.warn(use, "cannot find the material " + cite(name) +
                           " near the script or along OSG_FILE_PATH, so a soft sprite is drawn");
        return {{}, {}, 0.0, true};
    }

    Fields material(*block, _report);
    Fields technique(firstOf(material, "technique", false), _report);
    Fields pass(firstOf(technique, "pass", true), _report);
    Material result{readBlending(pass), {}, 0.0, false};
    result.settings.insert({{"sprite", "square"},
                            {"depthWrite", pass.flag("depth_write", true)},
                            {"depthTest", pass.flag("depth_check", true)}});
    if (pass.flag("lighting", true)) {
        result.settings["lighting"] = 1.0;
        pass.warn(nullptr,
                  "has lighting on, which is approximated: the host's light scales the particles' own colours");
    }
    const double pointSize = pass.number("point_size", 1.0);
    result.pointSize = pass.flag("point_size_attenuation", false) ? 0.0 : pointSize;
    readTexture(material, pass, result);
    pass.accept("ambient diffuse specular emissive shading cull_hardware cull_software point_sprites point_size_min "
                "point_size_max transparent_sorting max_lights start_light normalise_normals light_scissor "
                "light_clip_planes illumination_stage");
    for (const auto& [keyword, usual] : std::map<std::string, std::string>{{"colour_write", "on"},
                                                                           {"polygon_mode", "solid"},
                                                                           {"iteration", "once"},
                                                                           {"alpha_to_coverage", "off"},
                                                                           {"depth_bias", "0"},
                                                                           {"fog_override", "false"},
                                                                           {"scene_blend_op", "add"},
                                                                           {"depth_func", "less_equal"}})
        if (const Statement* given = pass.find(keyword); given && given->value(0) != usual) pass.skip(keyword);
    pass.skip("vertex_program_ref fragment_program_ref geometry_program_ref separate_scene_blend");
    pass.finish();
    return _known[name] = result;
}

} // namespace osgParticleLesson::importers
