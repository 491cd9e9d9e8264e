#include "modules/Describe.h"

#include <cmath>

namespace osgParticleLesson::modules {
namespace {

/// In the order of Look::Facing.
std::vector<std::string> facingNames() { return {"screen", "eye", "velocity", "axis", "normal"}; }

void recordBillboards(Recorder& particle) {
    const std::vector<std::string> ways = facingNames();
    const auto facing =
        static_cast<Look::Facing>(std::find(ways.begin(), ways.end(), particle.value("align").text) - ways.begin());
    const double pivotX = particle.value("pivotX").toNumber();
    const double pivotY = particle.value("pivotY").toNumber();
    Look& look = particle.emitter.look;
    look.setShape(Look::Primitive::Billboard, facing, std::hypot(0.5 + std::abs(pivotX), 0.5 + std::abs(pivotY)));
    look.keepsPixels = particle.value("leastPixels").toNumber() > 0.0;

    Recorder::Drawing& drawing = particle.drawing;
    const Axes axes = chosenAxes(particle);
    const bool followsVelocity = facing == Look::Facing::Velocity || particle.value("followsVelocity").toFlag();
    if (facing >= Look::Facing::Velocity)
        drawing.axis = followsVelocity ? particle.velocity() : axes(normalize(particle.vector("direction")));
    if (facing == Look::Facing::Normal) drawing.up = axes(particle.vector("up"));
    if (facing >= Look::Facing::Velocity && followsVelocity) drawing.stretch = particle.number("stretch");
    drawing.aspect = drawing.aspect * particle.number("aspect");
    drawing.pivotX = pivotX;
    drawing.pivotY = pivotY;
    drawing.leastPixels = particle.number("leastPixels");
    drawing.mostPixels = particle.number("mostPixels");
}

} // namespace

ModuleType describeBillboards() {
    return {"Billboards",
            Stage::Render,
            "Draws each particle as a rectangle, as an emitter does by default.",
            {choice("align", facingNames(),
                    "It lies in the view's plane; faces the eye's position, upright; points along its velocity as that "
                    "is seen; "
                    "turns round an axis to face the eye; or has a fixed normal."),
             vector("direction", {0, 0, 1}, {}, "The axis that it turns round, or its normal."),
             flag("followsVelocity", false, "Whether the velocity takes the place of the direction."),
             vector("up", {0, 1, 0}, {}, "Where the top of a sprite with a normal points."), axesProperty(),
             number("aspect", 1.0, {0.0, 1000.0}, "Multiplies its height."),
             number("stretch", 0.0, {0.0, 1000.0, "s"},
                    "Adds the distance that it covers in this time to its height, if it follows the velocity."),
             fixed(number("pivotX", 0.0, {-100.0, 100.0},
                          "The point that lies on the particle, in widths to the right of the middle.")),
             fixed(number("pivotY", 0.0, {-100.0, 100.0},
                          "The point that lies on the particle, in heights above the middle.")),
             fixed(number("leastPixels", 0.0, {0.0, 1e4, "pixels"},
                          "It is enlarged to this width at least, and is then never culled.")),
             fixed(number("mostPixels", large, {0.0, large, "pixels"}, "It is shrunk to this width at most."))},
            recordBillboards};
}

} // namespace osgParticleLesson::modules
