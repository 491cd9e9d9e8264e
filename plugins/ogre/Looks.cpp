#include "ogre/AffectorReader.h"

#include <osgDB/Registry>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// The affectors that change how particles look.

namespace {

using Stops = std::vector<std::pair<double, osg::Vec4d>>;

class LookReader : public AffectorReader {
public:
    using AffectorReader::AffectorReader;

    void colourFader() { fade("", {}); }

    void colourFader2() {
        const double change = _fields.number("state_change", 1.0);
        fade("1", {{"until", change}});
        fade("2", {{"from", change}});
    }

    void colourInterpolator() {
        Stops stops;
        for (int stage = 0; stage < 6; ++stage) {
            const double time = _fields.number("time" + std::to_string(stage), 1.0);
            const osg::Vec4d color = _fields.color("colour" + std::to_string(stage), {0.5, 0.5, 0.5, 0.0});
            if (stops.empty() || stops.back().first < 1.0)
                stops.emplace_back(std::max(time, stops.empty() ? time : stops.back().first), color);
        }
        paint(stops, true);
    }

    void colourImage() {
        const std::string path = _system.finder.find(_fields.text("image"));
        const osg::ref_ptr<osg::Image> image =
            path.empty() ? nullptr : osg::ref_ptr(osgDB::Registry::instance()->readImage(path, nullptr).getImage());
        if (!image || !image->valid())
            return _fields.abandon("is skipped, because the image " + cite(_fields.text("image")) + " cannot be read");
        const int row = image->getOrigin() == osg::Image::TOP_LEFT ? 0 : image->t() - 1;
        const int count = std::min(image->s(), static_cast<int>(Scalar::mostPoints));
        Stops stops;
        for (int index = 0; index < count; ++index) {
            const double last = std::max(image->s() - 1, 1);
            const double column = std::round(last * index / std::max(count - 1, 1));
            stops.emplace_back(column / last, image->getColor(static_cast<unsigned int>(column), row));
        }
        paint(stops, true);
    }

    void colour() {
        std::map<double, osg::Vec4d> given;
        for (const Statement* stop : _fields.all("time_colour"))
            if (const std::vector<double> at = _fields.numbersOf(stop, 4, 5); !at.empty())
                given[at[0]] = {at[1], at[2], at[3], at.size() > 4 ? at[4] : 1.0};
        const bool replaces = _fields.choice("colour_operation", "set multiply") == "set";
        Stops stops(given.begin(), given.end());
        if (stops.size() > 1 && stops[0].first > 0.0)
            stops.insert(stops.begin(),
                         {0.0, stops[0].second - (stops[1].second - stops[0].second) *
                                                     (stops[0].first / (stops[1].first - stops[0].first))});
        if (stops.size() > Scalar::mostPoints)
            _fields.warn(nullptr, "is approximated by " + std::to_string(Scalar::mostPoints) + " of its colours");
        Stops kept;
        for (std::size_t index = 0, count = std::min(stops.size(), Scalar::mostPoints); index < count; ++index)
            kept.push_back(stops[index * (stops.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
        if (!kept.empty()) paint(kept, replaces);
        if (kept.size() == 1 && replaces && _stream.carries.empty() && !_affector.isEnabled)
            _system.add(_stream, _affector, "Color", {{"color", kept[0].second}, {"enabled", false}})
                ->setName(nameForOneUse(_affector));
    }

    void scaler() {
        if (const std::vector<double> range = _fields.numbersOf(_fields.find("scale_range"), 2, 2); !range.empty())
            add("Resize", {{"factor", between(range[0], range[1])}});
        add("Grow", {{"width", _fields.number("rate", 0.0)}, {"height", _fields.number("rate", 0.0)}});
    }

    void scale() {
        const bool byTime = _fields.flag("since_start_system", false);
        const std::string special = specialisationOf(_fields);
        const auto rateOf = [&](const char* keyword, double scale) {
            const Dynamic own = _system.dynamic(_affector, keyword, 0.0);
            const Dynamic all = _system.dynamic(_affector, "xyz_scale", 0.0);
            const Dynamic& rate = all.isGiven() ? all : own;
            const Scalar mean = byTime ? rate.overTime() : rate.meanSinceBirth();
            if (!mean.isConstant() && (byTime || special != "special_default"))
                _fields.warn(nullptr, "is approximated: a particle grows as if its rate had not changed");
            if (special == "special_default" || !all.isGiven()) return times(mean, scale);
            const double whole = meanOf(mean) * scale;
            return curveOf(Scalar::Axis::Life,
                           {{0.0, special == "special_ttl_increase" ? 0.0 : whole}, {1.0, whole / 2.0}});
        };
        // Sprites have no depth, but a field that is not read is reported as unknown.
        rateOf("z_scale", 1.0);
        add("Grow",
            {{"width", rateOf("x_scale", _system.scale.x())}, {"height", rateOf("y_scale", _system.scale.y())}});
    }

    void rotator() {
        const auto range = [&](const std::string& stem) {
            return between(_fields.number(stem + "_start", 0.0), _fields.number(stem + "_end", 0.0));
        };
        spin(range("rotation_range"), range("rotation_speed_range"));
    }

    void textureRotator() {
        const Dynamic speed = _system.dynamic(_affector, "rotation_speed", 10.0);
        const Scalar start = _system.dynamic(_affector, "rotation", 0.0).atBirth();
        spin(times(start.source == Scalar::Source::Curve ? meanOf(start) : start, 180.0 / osg::PI),
             inDegreesPerSecond(speed));
    }

    void geometryRotator() {
        const Scalar speed = inDegreesPerSecond(_system.dynamic(_affector, "rotation_speed", 10.0));
        const bool hasAxis = _fields.vector("rotation_axis").length2() > 0.0;
        for (const osg::ref_ptr<Module>& module : _stream.config->getModules()) {
            if (module->getType() == "Billboards" && _stream.pool.renderer().text("billboard_type") == "oriented_shape")
                _fields.warn(nullptr, "is skipped, because billboards cannot tumble");
            if (module->getType() != "Meshes") continue;
            if (hasAxis) _fields.warn(_fields.find("rotation_axis"), "is approximated by a random axis");
            module->set("align", "random");
            return add("Spin", {{"speed", speed}});
        }
    }

    void textureAnimator() {
        Settings settings = sheetOf(_system, _stream.pool);
        if (_system.isOgre()) {
            const double count = std::max(_fields.number("texcoord_count", 0.0), 1.0);
            const double duration = _fields.number("duration", 0.0);
            settings.insert({{"first", _fields.number("texcoord_start", 0.0)},
                             {"count", count},
                             {"perSecond", duration > 0.0 ? count / duration : 0.0},
                             {"loops", duration < 0.0 ? 0.0 : 1.0},
                             {"randomStart", _fields.flag("random_offset", false)}});
            return add("Flipbook", settings);
        }
        const double first = _fields.number("start_texture_coords_range", 0.0);
        const double interval = _fields.number("time_step", 0.0);
        const std::string order = _fields.choice("texture_animation_type", "loop up_down random");
        settings.insert({{"first", first},
                         {"count", std::max(_fields.number("end_texture_coords_range", 0.0) - first + 1.0, 1.0)},
                         {"perSecond", interval > 0.0 ? 1.0 / std::max(interval, _system.step) : 0.0},
                         {"order", order == "up_down" ? "bounce" : order},
                         {"randomStart", _fields.flag("texture_start_random", true)}});
        add("Flipbook", settings);
    }

    /// An Align affector that resizes stretches each sprite to the previous particle, so it becomes a ribbon.
    void align() {
        if (!_fields.flag("resize", false))
            return _fields.abandon("is skipped, because particles cannot turn towards one another");
        add("Ribbon", {});
        _fields.warn(nullptr, "is approximated by one ribbon through each emitter's particles");
    }

private:
    void fade(const std::string& suffix, Settings settings) {
        const auto rate = [&](const char* channel) { return _fields.number(channel + suffix, 0.0); };
        settings.insert({{"color", osg::Vec3d(rate("red"), rate("green"), rate("blue"))}, {"alpha", rate("alpha")}});
        add("Fade", settings);
    }

    void paint(Stops stops, bool replaces) {
        for (Stops::value_type& stop : stops)
            for (double& channel : stop.second._v) channel = std::clamp(channel, 0.0, 1.0);
        add("Tint", {{"color", gradientOf(stops)}, {"combine", replaces ? "replace" : "multiply"}});
    }

    Scalar inDegreesPerSecond(const Dynamic& speed) {
        const bool isOwn = _fields.flag("use_own_rotation", false);
        const Scalar radians = !isOwn                          ? speed.meanSinceBirth()
                               : speed.isRandom()              ? speed.atBirth()
                               : speed.overLife().isConstant() ? speed.overLife()
                                                               : speed.overLife().points[0].y();
        return times(radians, 180.0 / osg::PI);
    }

    /// Ogre's vertex rotation turns the opposite way from its rotation of texture coordinates.
    void spin(const Scalar& angle, const Scalar& speed) {
        const bool turnsCorners = _stream.pool.renderer().text("billboard_rotation_type") == "vertex";
        if (!turnsCorners && _stream.carries.empty() && meanOf(_stream.width) != meanOf(_stream.height))
            _fields.warn(nullptr, "is approximated: the whole rectangle turns, and not the picture within it");
        add("Spin",
            {{"angle", times(angle, turnsCorners ? -1.0 : 1.0)}, {"speed", times(speed, turnsCorners ? -1.0 : 1.0)}});
    }
};

} // namespace

bool addLookAffector(System& system, Stream& stream, Component& affector) {
    static const std::map<std::string, void (LookReader::*)()> readers{
        {"colourfader", &LookReader::colourFader},
        {"colourfader2", &LookReader::colourFader2},
        {"colourinterpolator", &LookReader::colourInterpolator},
        {"colourimage", &LookReader::colourImage},
        {"colour", &LookReader::colour},
        {"scaler", &LookReader::scaler},
        {"scale", &LookReader::scale},
        {"rotator", &LookReader::rotator},
        {"texturerotator", &LookReader::textureRotator},
        {"geometryrotator", &LookReader::geometryRotator},
        {"textureanimator", &LookReader::textureAnimator},
        {"align", &LookReader::align}};
    return readAffector(readers, system, stream, affector);
}

} // namespace osgParticleLesson::importers
