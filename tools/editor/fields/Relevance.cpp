#include "editor/fields/Relevance.h"

#include <algorithm>
#include <set>

namespace editor {
namespace {

bool isAmong(const std::string& word, std::initializer_list<const char*> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

bool appliesToEmitter(const Configurable& part, const std::string& name) {
    const std::string& blend = part.get("blend").text;
    const bool hasTexture = !part.get("texture").text.empty();
    if (isAmong(name, {"sourceFactor", "destinationFactor"})) return blend == "factors";
    if (isAmong(name, {"normalMap", "sixWayPositive", "sixWayNegative"}))
        return hasTexture && part.get("shading").text == "volume";
    if (name == "sprite") return !hasTexture;
    if (name == "motionMap") return hasTexture;
    if (name == "motionStrength") return !part.get("motionMap").text.empty();
    if (name == "distortion") return blend == "haze";
    if (name == "shading") return part.get("lighting").toNumber() > 0.0;
    if (name == "sorted") return blend == "translucent";
    return blend != "opaque" || !isAmong(name, {"softness", "depthWrite"});
}

bool appliesToBillboards(const Configurable& part, const std::string& name) {
    const std::string& align = part.get("align").text;
    const bool hasAxis = isAmong(align, {"axis", "normal"});
    const bool follows = align == "velocity" || (hasAxis && part.get("followsVelocity").toFlag());
    if (name == "direction") return hasAxis && !follows;
    if (isAmong(name, {"stretch", "relativeToEye"})) return follows;
    if (isAmong(name, {"followsVelocity", "axes"})) return hasAxis;
    return name != "up" || align == "normal";
}

bool applies(const Configurable& part, const std::string& name) {
    const auto* const module = dynamic_cast<const Module*>(&part);
    if (!module) return !dynamic_cast<const EmitterConfig*>(&part) || appliesToEmitter(part, name);
    const std::string& type = module->getType();
    if (type == "Billboards") return appliesToBillboards(part, name);
    if (part.findProperty("do")) {
        if (isAmong(name, {"count", "inheritVelocity", "inheritColor"})) return part.get("do").text == "emit";
        return name != "target" || isAmong(part.get("do").text, {"emit", "enable", "disable", "apply"});
    }
    if (part.findProperty("response") && isAmong(name, {"bounce", "slide", "path"}))
        return part.get("response").text == "bounce";
    if (type == "Burst" && isAmong(name, {"time", "cycles", "interval"}))
        return part.get("action").text.empty() && (name != "interval" || part.get("cycles").toNumber() != 1.0);
    if (type == "Rate" && isAmong(name, {"cycles", "pause", "durationSpread", "pauseSpread", "startsPaused"}))
        return part.get("duration").toNumber() > 0.0;
    return name != "exposure" || part.get("glows").toFlag();
}

} // namespace

ShownProperties findShownProperties(const Configurable& part) {
    static const std::set<std::string> rare{
        "step",        "seed",         "seedFromPlace",  "findsGlobe",  "homeRadius",   "fieldOfView", "depthTest",
        "depthWrite",  "essential",    "visible",        "sorted",      "generation",   "combine",     "axes",
        "path",        "stopsEmitter", "durationSpread", "pauseSpread", "startsPaused", "pivotX",      "pivotY",
        "leastPixels", "mostPixels",   "hostWind",       "around",      "octaves"};
    ShownProperties shown;
    for (const PropertyInfo& info : part.getProperties()) {
        if (info.name == "enabled" || (part.getValues().count(info.name) == 0 && !applies(part, info.name))) continue;
        const bool isRare = rare.count(info.name) > 0 || (info.name == "action" && !part.findProperty("cycles"));
        (isRare ? shown.rare : shown.usual).push_back(&info);
    }

    // The fields that are edited most often go first.
    std::stable_partition(shown.usual.begin(), shown.usual.end(), [](const PropertyInfo* info) {
        return isAmong(info->name, {"sprite", "texture", "blend", "do", "speed", "angle", "radius", "size"}) &&
               info->type != PropertyInfo::Type::Flag;
    });
    return shown;
}

} // namespace editor
