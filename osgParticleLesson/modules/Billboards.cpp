#include "modules/Heading.h"

#include <cmath>

namespace osgParticleLesson::modules {
namespace {

/// In the order of Look::Facing.
std::vector<std::string> facingNames() { return {"screen", "eye", "velocity", "axis", "normal"}; }

Look::Facing facingOf(const Value& align) {
    const std::vector<std::string> ways = facingNames();
    return static_cast<Look::Facing>(std::find(ways.begin(), ways.end(), align.text) - ways.begin());
}

bool followsVelocity(const Recorder& particle) {
    const Look::Facing facing = facingOf(particle.value("align"));
    return facing == Look::Facing::Velocity ||
           (facing > Look::Facing::Velocity && particle.value("followsVelocity").toFlag());
}

std::string doubtBillboards(const Module& module, const EmitterConfig& /*emitter*/) {
    const Look::Facing facing = facingOf(module.get("align"));
    const bool hasAxis = facing > Look::Facing::Velocity;
    const bool follows = facing == Look::Facing::Velocity || (hasAxis && module.get("followsVelocity").toFlag());
    for (const auto& [field, isUsed] : {std::pair("direction", hasAxis && !follows), std::pair("stretch", follows),
                                        std::pair("followsVelocity", follows), std::pair("relativeToEye", follows),
                                        std::pair("up", facing == Look::Facing::Normal)})
        if (!isUsed && module.getValues().count(field) > 0)
            return std::string("'") + field + "' does nothing with 'align " + module.get("align").text + "'" +
                   (!hasAxis  ? ""
                    : follows ? " along the velocity"
                              : " and a fixed direction");
    return {};
}

void leanWithEye(Recorder& particle) {
    particle.emitter.look.readsEyeVelocity = true;
    if (particle.isForBounds) return;
    const Vec3 eye = Recorder::inputVector(input::EyeVelocity);
    particle.drawing.axis =
        particle.velocity() - (particle.emitter.look.inWorld ? eye : Recorder::inputAxes(input::InverseAxes)(eye));
    particle.drawing.stretch = particle.number("stretch");
}

void recordBillboards(Recorder& particle) {
    const Look::Facing facing = facingOf(particle.value("align"));
    const double pivotX = particle.value("pivotX").toNumber();
    const double pivotY = particle.value("pivotY").toNumber();
    const double radius = std::hypot(0.5 + std::abs(pivotX), 0.5 + std::abs(pivotY));
    Look& look = particle.emitter.look;
    look.setShape(Look::Primitive::Billboard, particle.isAlwaysOn() ? radius : std::max(radius, look.radius));
    look.keepsPixels = look.keepsPixels || particle.value("leastPixels").toNumber() > 0.0;

    Recorder::Drawing& drawing = particle.drawing;
    const Axes axes = chosenAxes(particle);
    drawing.facing = static_cast<int>(facing);
    drawing.stretch = 0.0;
    if (followsVelocity(particle)) {
        drawing.axis = headingOf(particle);
        drawing.stretch = select(isMoving(particle), particle.number("stretch"), 0.0);
        if (particle.value("relativeToEye").toFlag()) leanWithEye(particle);
    } else if (facing > Look::Facing::Velocity) {
        drawing.axis = axes(normalize(particle.vector("direction")));
    }
    if (facing == Look::Facing::Normal) drawing.up = axes(particle.vector("up"));
    drawing.aspect = drawing.aspect * particle.number("aspect");
    drawing.pivotX = pivotX;
    drawing.pivotY = pivotY;
    drawing.leastPixels = particle.number("leastPixels");
    drawing.mostPixels = particle.number("mostPixels");
}

} // namespace

ModuleType describeBillboards() {
    ModuleType type{
        "Billboards",
        Stage::Render,
        "Draws each particle as a rectangle, as an emitter does by default.",
        {choice("align", facingNames(),
                "It lies in the view's plane; faces the eye's position, upright; points along its velocity as that "
                "is seen; "
                "turns round an axis to face the eye; or has a fixed normal."),
         vector("direction", {0, 0, 1}, {}, "The axis that it turns round, or its normal."),
         flag("followsVelocity", false, "Whether the velocity takes the place of the direction."),
         flag(
             "relativeToEye", false,
             "Whether the camera's velocity is taken from the particle's, so that rain leans towards a moving camera."),
         vector("up", {0, 1, 0}, {}, "Where the top of a sprite with a normal points."), axesProperty(),
         number("aspect", 1.0, {0.0, 1000.0}, "Multiplies its height."),
         number("stretch", 0.0, {0.0, 1000.0, "s"},
                "Adds the distance that it covers in this time to its height, if it follows the velocity."),
         fixed(number("pivotX", 0.0, {-100.0, 100.0},
                      "The point that lies on the particle, in widths to the right of the middle.")),
         fixed(number("pivotY", 0.0, {-100.0, 100.0},
                      "The point that lies on the particle, in heights above the middle.")),
         fixed(number(
             "leastPixels", 0.0, {0.0, 1e4, "pixels"},
             "It is enlarged to this width at least, and is then never culled. A streak grows no longer for that.")),
         fixed(number("mostPixels", large, {0.0, large, "pixels"}, "It is shrunk to this width at most."))},
        recordBillboards};
    type.recordBirth = type.recordAfterStep = [](Recorder& particle) {
        if (followsVelocity(particle)) rememberHeading(particle);
    };
    type.doubt = doubtBillboards;
    type.isFixed = [](const Module&, const EmitterConfig& emitter) {
        return std::any_of(emitter.getModules().begin(), emitter.getModules().end(),
                           [](const osg::ref_ptr<Module>& other) {
                               return typeOf(*other).sets == Quantity::Primitive && other->getType() != "Billboards" &&
                                      other->get("enabled").toFlag();
                           });
    };
    return setting(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
