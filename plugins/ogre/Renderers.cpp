#include "ogre/System.h"

#include <osgParticleLesson/internal/Paths.h>

#include <osg/Quat>
#include <osgDB/FileNameUtils>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// How a pool's particles are drawn.

namespace {

/// Returns the lowest and the highest alpha of a module's colour.
std::pair<double, double> alphasOf(const Module& module) {
    const Scalar& alpha = module.get("color").numbers[3];
    if (alpha.points.empty()) return {alpha.low, alpha.isConstant() ? alpha.low : alpha.high};
    const auto [least, most] =
        std::minmax_element(alpha.points.begin(), alpha.points.end(),
                            [](const osg::Vec2d& left, const osg::Vec2d& right) { return left.y() < right.y(); });
    return {least->y(), most->y()};
}

bool hasColor(const Module& module) { return module.getType() == "Color" || module.getType() == "Tint"; }

/// Guesses from the colours whether a missing material blends by alpha. An alpha that is always 1, or always 0,
/// suggests that it does not.
bool usesAlpha(const EmitterConfig& config) {
    double least = 1.0;
    double most = 1.0;
    for (const osg::ref_ptr<Module>& module : config.getModules()) {
        const double rate = module->getType() == "Fade" ? module->get("alpha").toNumber() : 0.0;
        if (rate > 0.0) most = 1.0;
        if (rate < 0.0) least = 0.0;
        if (!hasColor(*module)) continue;
        const bool multiplies = module->get("combine").text == "multiply";
        least = alphasOf(*module).first * (multiplies ? least : 1.0);
        most = alphasOf(*module).second * (multiplies ? most : 1.0);
    }
    return least < 1.0 && most > 0.0;
}

/// Imitates additive blending that ignores alpha. The soft sprite fades by its alpha, so the particles' own alpha is
/// set to 1 instead.
void addWhateverTheAlpha(EmitterConfig& config) {
    config.set("blend", "additive");
    for (const osg::ref_ptr<Module>& module : config.getModules()) {
        if (module->getType() == "Fade") module->set("alpha", 0.0);
        if (!hasColor(*module)) continue;
        Value color = module->get("color");
        color.numbers[3] = color.numbers[3].points.empty() ? Scalar(1.0) : color.numbers[3];
        for (osg::Vec2d& point : color.numbers[3].points) point.y() = 1.0;
        module->set("color", color);
    }
}

/// Returns the direction of the particles' Y axis, in the script's coordinates.
osg::Vec3d orientedUp(Fields& emitter) {
    emitter.skip("start_orientation_range end_orientation_range",
                 "is skipped: the particles all have the emitter's orientation");
    const std::vector<double> turn = emitter.numbersOf(emitter.find("orientation"), 4, 4);
    return turn.empty() ? osg::Vec3d(0, 1, 0) : osg::Quat(turn[1], turn[2], turn[3], turn[0]) * osg::Vec3d(0, 1, 0);
}

void addBillboards(System& system, Stream& stream, const Material& material) {
    Fields& fields = stream.pool.renderer();
    const std::string type = fields.choice(
        "billboard_type", "point oriented_common oriented_self oriented_shape perpendicular_common perpendicular_self");
    const std::string origin = fields.choice(
        "billboard_origin",
        "center top_left top_center top_right center_left center_right bottom_left bottom_center bottom_right");
    const osg::Vec3d direction = System::upright(
        type == "oriented_shape" ? orientedUp(stream.source.fields) : fields.vector("common_direction", {0, 0, 1}));
    const osg::Vec3d up = System::upright(fields.vector("common_up_vector", {0, 1, 0}));
    const auto has = [&](const char* side) { return origin.find(side) == std::string::npos ? 0.0 : 0.5; };
    Settings settings{{"align", fields.flag("accurate_facing", false) ? "eye" : "screen"},
                      {"pivotX", has("right") - has("left")},
                      {"pivotY", has("top") - has("bottom")}};
    if (type != "point") {
        settings["align"] = type[0] == 'o' ? "axis" : "normal";
        settings["axes"] = "emitter";
        if (type.find("_self") != std::string::npos) settings["followsVelocity"] = true;
        else settings["direction"] = direction;
        if (type[0] == 'p') settings["up"] = up;
    }
    fields.accept("common_direction");
    fields.choice("billboard_rotation_type", "texcoord vertex");
    if (fields.flag("point_rendering", false)) {
        if (material.pointSize > 0.0)
            settings = {{"leastPixels", material.pointSize}, {"mostPixels", material.pointSize}};
        else fields.warn(fields.find("point_rendering"), "is approximated by billboards of the particles' own size");
    }
    system.add(stream, stream.pool.own, "Billboards", settings);
}

void addTrails(System& system, Stream& stream, bool isBeam) {
    Fields& fields = stream.pool.renderer();
    const double points = std::clamp(fields.number("max_elements", 10.0), 2.0, 64.0);
    if (isBeam) {
        system.add(stream, stream.pool.own, "Trails",
                   {{"seconds", std::clamp(meanOf(stream.life), 0.001, 1000.0)}, {"points", points}});
        return fields.abandon("is approximated by a trail back to each particle's birthplace, with no jitter");
    }
    const double seconds = std::min(fields.number("ribbontrail_length", 400.0) /
                                        std::max(std::abs(meanOf(stream.speed)) * system.pace, 1e-6),
                                    meanOf(stream.life));
    const osg::Vec4d initial = fields.color("initial_colour", {1, 1, 1, 1});
    osg::Vec4d kept = osg::Vec4d(1, 1, 1, 1) - fields.color("colour_change", {0.5, 0.5, 0.5, 0.5}) * seconds;
    for (double& channel : kept._v) channel = std::clamp(channel, 0.0, 1.0);
    system.add(stream, stream.pool.own, "Size",
               {{"width", fields.number("ribbontrail_width", 5.0) * std::abs(system.scale.x())}});
    system.add(
        stream, stream.pool.own, "Color",
        {{"color", fields.flag("random_initial_colour", true) ? colorBetween({0, 0, 0, 1}, {1, 1, 1, 1}) : initial}});
    system.add(stream, stream.pool.own, "Trails",
               {{"seconds", std::clamp(seconds, 0.001, 1000.0)},
                {"points", points},
                {"color", gradientOf({{0.0, {1, 1, 1, 1}}, {1.0, kept}})}});
    fields.accept("use_vertex_colours ribbontrail_vertex_colours");
    fields.warn(nullptr,
                "is approximated: a trail covers a fixed time, which is its length at the particles' first speed");
}

void addSolids(System& system, Stream& stream, const std::string& type) {
    Fields& fields = stream.pool.renderer();
    const bool followsVelocity =
        type == "entity" && fields.text("entity_orientation_type").rfind("ent_oriented_self", 0) == 0;
    system.add(stream, stream.pool.own, "Meshes",
               {{"mesh", type == "entity" ? findMesh(system, fields)
                         : type == "box"  ? "cube"
                                          : "sphere"},
                {"align", followsVelocity                                        ? "velocity"
                          : stream.source.fields.find("start_orientation_range") ? "random"
                                                                                 : "fixed"},
                {"shading", type == "entity" ? 0.6 : 0.0}});
    const auto scalesUnevenly = [](Component& affector) {
        return affector.type == "scale" && !affector.fields.find("xyz_scale");
    };
    if (meanOf(stream.width) != meanOf(stream.height) || meanOf(stream.width) != meanOf(stream.depth) ||
        std::any_of(stream.pool.affectors.begin(), stream.pool.affectors.end(), scalesUnevenly))
        fields.warn(nullptr, "is approximated: a solid is scaled by its width along all axes");
    stream.source.fields.skip("orientation");
}

/// Adds a Flipbook that shows the fixed cell of the texture sheet that the emitter gives each particle.
void addStillCells(System& system, Stream& stream) {
    Fields& fields = stream.source.fields;
    Settings settings = sheetOf(system, stream.pool);
    const auto cell = [&](const char* keyword) {
        return static_cast<int>(std::clamp(fields.number(keyword, 0.0), 0.0, 65535.0));
    };
    const auto [first, last] = std::minmax({cell("start_texture_coords_range"), cell("end_texture_coords_range")});
    settings.insert(
        {{"first", first < last ? Scalar::integer(first, last) : Scalar(std::max(first, cell("texture_coords")))},
         {"count", 1}});
    fields.accept("texture_coords");
    if (settings["rows"] != 1 || settings["columns"] != 1) system.add(stream, stream.source, "Flipbook", settings);
}

/// A converted file must not hold this machine's paths.
void makeMeshPathsRelative(EmitterConfig& emitter) {
    for (const osg::ref_ptr<Module>& module : emitter.getModules()) {
        const std::filesystem::path path =
            internal::toPath(module->findProperty("mesh") ? module->get("mesh").text : "");
        if (!path.is_absolute()) continue;
        if (emitter.getDirectory().empty()) emitter.setDirectory(internal::fromPath(path.parent_path()));
        module->set("mesh", internal::fromPath(path.lexically_proximate(internal::toPath(emitter.getDirectory()))));
    }
}

} // namespace

Settings sheetOf(System& system, Pool& pool) {
    Fields& fields = pool.renderer();
    const std::vector<double> size = fields.numbersOf(fields.find("texture_sheet_size"), 2, 2);
    if (system.isOgre() && !size.empty()) return {{"rows", size[0]}, {"columns", size[1]}};
    return {{"rows", fields.number("texture_coords_rows", 1.0)},
            {"columns", fields.number("texture_coords_columns", 1.0)}};
}

std::string findMesh(System& system, Fields& fields) {
    const std::string name = fields.text("mesh_name");
    for (const char* extension : {".osgt", ".osgb", ".osg", ".obj"})
        if (std::string path = system.finder.find(osgDB::getNameLessExtension(name) + extension); !path.empty())
            return path;
    fields.warn(fields.find("mesh_name"),
                "cannot find " + cite(name) + " as an .osgt, .osgb, .osg or .obj file, so a sphere stands in for it");
    return "sphere";
}

void addRendererAndAffectors(System& system, Stream& stream) {
    Fields& own = stream.pool.own.fields;
    Fields& fields = stream.pool.renderer();
    const Statement* const renderer = own.find("renderer");
    const std::string type = renderer                              ? convertToLowerCase(renderer->value(0))
                             : system.dialect == Dialect::Universe ? "none"
                                                                   : "billboard";
    Material material = system.materials.find(own.find("material"), own);

    if (material.isMissing && isAmong(type, "ribbontrail beam")) material.settings["sprite"] = "band";
    if (material.isMissing && type == "entity") material.settings = {{"blend", "opaque"}, {"sprite", "square"}};
    material.settings["sorted"] = fields.flag("sorting", false) || own.flag("sorted", false);
    if (fields.flag("use_soft_particles", false)) material.settings["softness"] = meanOf(stream.width) / 2.0;
    fields.accept("render_queue_group soft_particles_contrast_power soft_particles_scale soft_particles_delta");
    fields.skip("texture_coords_define");

    if (type == "billboard") addBillboards(system, stream, material);
    else if (type == "ribbontrail" || type == "beam") addTrails(system, stream, type == "beam");
    else if (isAmong(type, "box sphere entity")) addSolids(system, stream, type);
    else material.settings["visible"] = false;
    if (material.settings.count("visible") > 0 && renderer) {
        if (renderer->isBlock) fields.abandon("is not supported, so the particles are not drawn");
        else own.warn(renderer, "is not supported as " + cite(type) + ", so the particles are not drawn");
    }
    addStillCells(system, stream);
    stream.source.fields.accept("orientation start_orientation_range end_orientation_range");
    setWithinRange(*stream.config, stream.carries.empty() ? material.settings : Settings{{"visible", false}});
    stream.config->setDirectory(material.folder);
    makeMeshPathsRelative(*stream.config);
    addAffectors(system, stream);
    const bool isGuessed = material.isMissing && stream.carries.empty() && type != "entity";
    if (material.addsSoftSprite || (isGuessed && !usesAlpha(*stream.config))) addWhateverTheAlpha(*stream.config);
}

} // namespace osgParticleLesson::importers
