#include "io/Format.h"

#include "model/Images.h"
#include "model/Notation.h"

#include <algorithm>
#include <set>

namespace osgParticleLesson::format {
namespace {

/// Version 2's modules, fields and choices. A module's field comes after its type and a dot, and a choice after its
/// field and a space.
bool isOfVersion2(const std::string& name) {
    static const std::set<std::string> names{"seedFromPlace",  "findsGlobe",     "essential",
                                             "GroundCollider", "Temperature",    "Billboards.relativeToEye",
                                             "NearFade.veil",  "Ribbon.flat",    "Thin.keepsOpacity",
                                             "Trails.flat",    "homeRadius",     "shading",
                                             "normalMap",      "sixWayPositive", "sixWayNegative",
                                             "motionMap",      "motionStrength", "distortion",
                                             "blend haze",     "Light",          "sprite billow",
                                             "sprite wisp",    "sprite blaze",   "sprite flamelet",
                                             "sprite spray",   "sprite spark",   "sprite foam"};
    return names.count(name) > 0;
}

} // namespace

int versionOf(const Configurable& owner, std::string_view field, const Value& value) {
    const auto* const module = dynamic_cast<const Module*>(&owner);
    const std::string name = (module ? module->getType() + "." : "") + std::string(field);
    const std::string embedded = field == "texture" ? embeddedFormatOf(value.text) : "";
    const auto isNew = [](const Scalar& number) {
        return isOverParameter(number) || (number.factor + number.offset).find('.') != std::string::npos;
    };
    const bool isNewer = isOfVersion2(name) || isOfVersion2(name + " " + value.text) ||
                         (!embedded.empty() && embedded != "png") ||
                         std::any_of(value.numbers.begin(), value.numbers.end(), isNew);
    return isNewer ? 2 : 1;
}

int versionOf(const Module& module) { return isOfVersion2(module.getType()) ? 2 : 1; }

int versionOf(const Parameter& parameter) { return parameter.name.find('.') != std::string::npos ? 2 : 1; }

std::string describeNeed(int version) {
    return "it needs the line '" + std::string(versionField) + " " + std::to_string(version) + "'";
}

} // namespace osgParticleLesson::format
