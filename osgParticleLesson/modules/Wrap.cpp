#include "model/Targets.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordWrap(Recorder& particle) {
    const double size = particle.value("size").toNumber();
    const auto wrapped = [&](Float metres) { return cancel(metres, floor(metres * (1.0 / size) + 0.5) * size); };
    particle.emitter.look.isEverywhere = true;
    particle.emitter.look.isLevel = particle.chosen("fills", "level");
    particle.emitter.look.wrapSize = size;
    Vec3 fromEye;
    Float headroom = load(Op::Input, input::Headroom);
    if (particle.chosen("fills", "level")) {
        const Vec3 eye = Recorder::inputVector(input::EyeInLocal);
        fromEye = {wrapped(particle.position().x - eye.x), wrapped(particle.position().y - eye.y), 0.0};
        particle.setPosition({eye.x + fromEye.x, eye.y + fromEye.y, particle.position().z});
    } else {
        // The size is in whole metres, so the anchor's remainder is exact however far it is from the origin.
        particle.isAtEye = particle.emitter.look.inWorld = true;
        const Axes upright = particle.uprightAxes();
        const Vec3 anchor = Recorder::inputVector(input::EyeAnchor);
        const Vec3 eye = Recorder::inputVector(input::EyeInWorld);

        // In a wind field, they are simulated in the wind at their node, and each view carries them on by its own.
        const Vec3 drift = Recorder::inputVector(input::EyeWind) * particle.motion.hostWind;
        particle.setPosition(particle.position() + drift * particle.age);
        particle.setVelocity(particle.velocity() + drift);
        const Vec3 offset = Vec3{particle.random(), particle.random(), particle.random()} * size +
                            upright(particle.position()) -
                            (Vec3{wrapped(anchor.x), wrapped(anchor.y), wrapped(anchor.z)} + eye);
        fromEye = {wrapped(offset.x), wrapped(offset.y), wrapped(offset.z)};
        particle.setVectorAt(attribute::Anchor, anchor);
        particle.setPosition(eye + fromEye);
        particle.setVelocity(upright(particle.velocity()));
        headroom = headroom - dot(fromEye, upright.z);
    }
    tint(particle,
         {1.0, 1.0, 1.0, (1.0 - smoothStep(0.4 * size, 0.5 * size, length(fromEye))) * clamp(headroom, 0.0, 1.0)});
}

/// Whether the module is a horizontal plane, which repeating the particles along X and Y does not affect.
bool isLevelPlane(const Module& module) {
    if (!module.findProperty("normal")) return false;
    const std::vector<Scalar>& normal = module.get("normal").numbers;
    return Value(normal[0]) == Value(0.0) && Value(normal[1]) == Value(0.0);
}

std::string warnOfWrap(const Module& module, const EmitterConfig& emitter) {
    if (emitter.get("space").text == "world") return "it makes the emitter local, in spite of 'space world'";
    if (const Module* const primitive = primitiveOf(emitter);
        primitive && (primitive->getType() == "Ribbon" || primitive->getType() == "Tube"))
        return "a " + primitive->getType() + " would join particles that it has moved apart";
    const bool isLevel = module.get("fills").text == "level";
    for (const osg::ref_ptr<Module>& other : emitter.getModules()) {
        if (!other->get("enabled").toFlag()) continue;
        const ModuleType& type = typeOf(*other);
        if (type.isRegion && !(isLevel && isLevelPlane(*other)))
            return "the " + other->getType() + " acts where particles are simulated, which is not where they are drawn";
        if (!isLevel && type.cause == ModuleType::Cause::Particle && reactionOf(*other) == Reaction::Emit)
            return "the " + other->getType() +
                   " emits where particles are simulated, which is not where they are drawn";
    }
    return {};
}

} // namespace

ModuleType describeWrap() {
    ModuleType type("Wrap", Stage::Render,
                    "Repeats the particles through the world, and draws those round each camera, as weather needs. The "
                    "emitter becomes local, and its node should not move.",
                    {integer("size", 30, {1.0, 1e5, "m"}, "The distance after which they repeat."),
                     choice("fills", {"volume", "level"},
                            "'volume' scatters them through a cube, upright anywhere on a globe. 'level' repeats them "
                            "along the node's X and Y, so they can meet a floor; it needs a shape as wide as 'size'.")},
                    recordWrap);
    type.phase = ModuleType::Phase::Place;
    type.dependsOnView = true;
    type.configure = [](const Module& module, EmitterContext& emitter) {
        emitter.world = false;
        emitter.isUpright = module.get("fills").text == "volume";
    };
    type.findWarning = warnOfWrap;
    return fixing(Quantity::Wrapping, type);
}

} // namespace osgParticleLesson::modules
