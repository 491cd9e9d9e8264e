#include "modules/Heading.h"

#include <cmath>

namespace osgParticleLesson::modules {
namespace {

/// The choices of `align`, in the order of Look::Facing.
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

/// Warns of the first field that is set but has no effect with the chosen alignment.
std::string warnOfBillboards(const Module& module, const EmitterConfig& /*emitter*/) {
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

/// Points the billboard along its velocity relative to the camera.
void leanWithEye(Recorder& particle) {
    particle.emitter.look.readsEyeVelocity = true;
    if (particle.isForBounds) return;
    const Vec3 eye = Recorder::inputVector(input::EyeVelocity);
    particle.drawing.axis =
        particle.velocity() - (particle.emitter.look.inWorld ? eye : Recorder::inputAxes(input::InverseAxes)(eye));
    particle.drawing.stretch = particle.number("stretch");

    // The same light is spread along the longer streak.
    const Vec3 sight = normalize(particle.fromEye());
    const auto lengthAt = [&](const Vec3& velocity) {
        return particle.size() + particle.drawing.stretch * length(cross(velocity, sight)) + 1e-9;
    };
    tint(particle, {1.0, 1.0, 1.0, min(lengthAt(particle.velocity()) / lengthAt(particle.drawing.axis), 1.0)});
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

bool alignsByNormal(const Configurable& module) { return module.get("align").text == "normal"; }
bool hasAxis(const Configurable& module) { return module.get("align").text == "axis" || alignsByNormal(module); }
bool hasFixedAxis(const Configurable& module) { return hasAxis(module) && !module.get("followsVelocity").toFlag(); }

bool alignsWithVelocity(const Configurable& module) {
    return module.get("align").text == "velocity" || (hasAxis(module) && !hasFixedAxis(module));
}

} // namespace

ModuleType describeBillboards() {
    ModuleType type{
        "Billboards",
        Stage::Render,
        "Draws each particle as a rectangle, which is the default.",
        {choice("align", facingNames(),
                "'screen' lies in the view's plane, 'eye' stands upright and faces the camera, 'velocity' points along "
                "the velocity as seen, 'axis' turns round 'direction' to face the camera, and 'normal' faces along "
                "'direction'."),
         onlyIf(hasFixedAxis,
                vector("direction", {0, 0, 1}, {}, "The axis for 'align axis', or the normal for 'align normal'.")),
         onlyIf(hasAxis, flag("followsVelocity", false, "Whether the velocity takes the place of 'direction'.")),
         onlyIf(alignsWithVelocity, flag("relativeToEye", false,
                                         "Whether the camera's velocity is subtracted, so that rain leans towards it. "
                                         "A streak that this lengthens is as much fainter.")),
         onlyIf(alignsByNormal, vector("up", {0, 1, 0}, {}, "Where the top points, with 'align normal'.")),
         onlyIf(hasAxis, axesProperty()), number("aspect", 1.0, {0.0, 1000.0}, "Multiplies the height."),
         onlyIf(alignsWithVelocity,
                number("stretch", 0.0, {0.0, 1000.0, "s"},
                       "A billboard that follows its velocity is lengthened by its travel in this time.")),
         fixed(rare(number("pivotX", 0.0, {-100.0, 100.0},
                           "The point that lies on the particle, in widths right of the middle."))),
         fixed(rare(number("pivotY", 0.0, {-100.0, 100.0},
                           "The point that lies on the particle, in heights above the middle."))),
         fixed(rare(number("leastPixels", 0.0, {0.0, 1e4, "pixels"},
                           "The least width on the screen, which also prevents culling. A streak keeps its length."))),
         fixed(rare(number("mostPixels", large, {0.0, large, "pixels"}, "The greatest width on the screen.")))},
        recordBillboards};
    type.recordBirth = type.recordAfterStep = [](Recorder& particle) {
        if (followsVelocity(particle)) rememberHeading(particle);
    };
    type.findWarning = warnOfBillboards;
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
