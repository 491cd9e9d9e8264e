#include "ogre/AffectorReader.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace osgParticleLesson::importers {

// The affectors that change how particles move.

namespace {

class ForceReader : public AffectorReader {
public:
    ForceReader(System& system, Stream& stream, Component& affector)
        : AffectorReader(system, stream, affector),
          _center(system.scaled(stream.pool.position + _fields.vector("position"))) {}

    void linearForce() {
        const osg::Vec3d force =
            System::upright(_fields.vector("force_vector", {0, _system.isOgre() ? -100.0 : 0.0, 0}));
        if (!averages(force))
            add("Acceleration",
                {{"acceleration", triple(specialised(force.x()), specialised(force.y()), specialised(force.z()))}});
    }

    void sineForce() {
        const osg::Vec3d force = System::upright(_fields.vector("force_vector"));
        const double one = std::abs(_fields.number("min_frequency", 1.0)) / (2.0 * osg::PI);
        const double other = std::abs(_fields.number("max_frequency", 1.0)) / (2.0 * osg::PI);
        if (!averages(force))
            add("Sway", {{"acceleration", force},
                         {"frequency", std::min(one, other)},
                         {"frequencySpread", std::abs(one - other)}});
    }

    void gravity() {
        const double strength = _fields.number("gravity", 1.0) * _fields.number("mass_affector", 1.0) * _system.pace;
        const Scalar byLife = specialised(strength * meanOf(_stream.mass));
        add("Attractor", {{"center", _center},
                          {"strength", byLife.isConstant() ? times(_stream.mass, strength) : byLife},
                          {"falloff", "inverse"}});
    }

    void jet() {
        const Scalar gain = _system.dynamic(_affector, "acceleration", 1.0).overLife();
        const auto compounded = [&](double rate) {
            return std::log(std::max(1.0 + rate * _system.step, 1e-3)) / _system.step;
        };
        Scalar growth = gain;
        growth.low = compounded(gain.low);
        for (osg::Vec2d& point : growth.points) point.y() = compounded(point.y());
        add("Thrust",
            {{"acceleration", 0.0}, {"growth", growth}, {"start", std::max(meanOf(gain), 0.0) * _system.step}});
    }

    void scaleVelocity() {
        const Dynamic gain = _system.dynamic(_affector, "velocity_scale", 1.0);
        _fields.accept("stop_at_flip");
        add("Thrust",
            {{"acceleration", _fields.flag("since_start_system", false) ? gain.overTime() : gain.overLife()}});
    }

    void vortex() {
        const osg::Vec3d axis = System::upright(_fields.vector("rotation_axis"));
        const Scalar speed = _system.dynamic(_affector, "rotation_speed", 1.0).overTime();
        if (axis.length2() > 0.0)
            add("Orbit", {{"center", _center}, {"axis", axis}, {"speed", times(speed, 180.0 / osg::PI)}});
    }

    /// A change of velocity that is uniform from -m to m has a variance of m * m / 3.
    void randomiser() {
        const osg::Vec3d most(_fields.number("max_deviation_x", 0.0), _fields.number("max_deviation_z", 0.0),
                              _fields.number("max_deviation_y", 0.0));
        const double interval = std::max(_fields.number("time_step", 0.0), _system.step);
        const auto strength = [&](int axis) { return std::abs(most[axis]) / std::sqrt(3.0 * interval); };
        if (!_fields.flag("use_direction", true))
            return _fields.abandon("is skipped, because only velocities can be made random, and not places");
        add("Wander", {{"strength", osg::Vec3d(strength(0), strength(1), strength(2))},
                       {"interval", interval > _system.step ? interval : 0.0}});
    }

    void directionRandomiser() {
        const double most = std::abs(_fields.number("randomness", 1.0));
        const double strength =
            most * std::sqrt(std::clamp(_fields.number("scope", 1.0), 0.0, 1.0) * _system.step / 3.0);
        const bool keepsSpeed = _fields.flag("keep_velocity", false);
        const auto isForce = [](const Component& other) { return other.type == "linearforce"; };
        // Ogre leaves a particle at rest alone.
        if (_stream.speed == Scalar() &&
            std::none_of(_stream.pool.affectors.begin(), _stream.pool.affectors.end(), isForce))
            return;
        if (_system.dialect == Dialect::Flat)
            add("Wander", {{"strength", osg::Vec3d(strength, 0, 0)},
                           {"limit", osg::Vec3d(most, 0, 0)},
                           {"keepsSpeed", keepsSpeed}});
        else add("Wander", {{"strength", osg::Vec3d(1, 1, 1) * strength}, {"keepsSpeed", keepsSpeed}});
    }

    void deflectorPlane() {
        const osg::Vec3d normal = System::upright(_fields.vector("plane_normal", {0, 1, 0}));
        const double bounce = _fields.number("bounce", 1.0);
        if (std::abs(normal.length() - 1.0) > 0.01)
            _fields.warn(_fields.find("plane_normal"),
                         "is made a unit vector; in Ogre its length would distort the bounce");
        // Ogre treats a particle that is born on the plane as behind it, so the plane is moved forwards slightly.
        const osg::Vec3d point = System::upright(_fields.vector("plane_point"));
        const double margin = (1e-3 + 1e-5 * point.length()) / std::max(normal.length(), 1e-9);
        add("PlaneCollider", {{"center", point + normal * margin},
                              {"normal", normal},
                              {"bounce", bounce},
                              {"slide", bounce},
                              {"path", "mirror"}});
    }

    void collider() {
        const std::string response = _fields.choice("collision_type", "bounce flow none");
        if (response == "none")
            return _fields.abandon("is skipped, because a collider that particles pass through is not supported");
        const double bounce = _fields.number("bouncyness", 1.0);
        const auto spins = [](const Component& other) { return isAmong(other.type, "texturerotator geometryrotator"); };
        if (_fields.number("friction", 0.0) != 0.0 &&
            std::any_of(_stream.pool.affectors.begin(), _stream.pool.affectors.end(), spins))
            _fields.skip("friction", "is skipped: a hit does not change the spin");
        const bool isInside = _fields.flag("inner_collision", false);
        // With box intersection, a particle touches the collider when its centre is half its size away.
        const bool hasBox = _fields.choice("intersection", "point box") == "box" && _stream.carries.empty();
        if (hasBox && !_stream.width.isConstant())
            _fields.warn(_fields.find("intersection"), "is approximated by the particles' mean size");
        const double margin = hasBox ? meanOf(_stream.width) * (isInside ? -0.5 : 0.5) : 0.0;

        Settings settings{{"center", _center},
                          {"bounce", response == "flow" ? 0.0 : bounce},
                          {"slide", response == "flow" ? 1.0 : bounce}};
        if (_affector.type == "planecollider") {
            osg::Vec3d normal = System::upright(_fields.vector("normal"));
            if (normal.normalize() == 0.0) return _fields.abandon("is skipped, because it has no normal");
            settings["center"] = _center + normal * margin;
            settings["normal"] = normal;
            return add("PlaneCollider", settings);
        }
        settings["side"] = isInside ? "inside" : "outside";
        const auto lengthOf = [&](const char* keyword, int axis, double margins) {
            return std::max(std::abs(_fields.number(keyword, 100.0) * _system.scale[axis]) + margins * margin, 0.0);
        };
        if (_affector.type == "spherecollider") settings["radius"] = lengthOf("radius", 0, 1.0);
        else
            settings["size"] = osg::Vec3d(lengthOf("box_width", 0, 2.0), lengthOf("box_depth", 2, 2.0),
                                          lengthOf("box_height", 1, 2.0));
        add(_affector.type == "spherecollider" ? "SphereCollider" : "BoxCollider", settings);
    }

    void pathFollower() {
        std::array<std::vector<double>, 3> coordinates;
        for (const Statement* point : _fields.all("path_follower_point"))
            if (const std::vector<double> at = _fields.numbersOf(point, 3, 3); !at.empty())
                for (int axis = 0; axis < 3; ++axis)
                    coordinates[axis].push_back(System::upright({at[0], at[1], at[2]})[axis]);
        if (coordinates[0].empty()) return;
        std::vector<Scalar> path;
        for (const std::vector<double>& values : coordinates) {
            std::vector<osg::Vec2d> points(std::min(8 * values.size() - 7, Scalar::mostPoints));
            for (std::size_t index = 0; index < points.size(); ++index) {
                const double share =
                    static_cast<double>(index) / std::max(static_cast<double>(points.size()) - 1.0, 1.0);
                points[index] = {share, alongSpline(values, share)};
            }
            path.push_back(curveOf(Scalar::Axis::Life, points));
        }
        add("Path", {{"offset", path}});
    }

    void forceField() {
        const osg::Vec3d world = _fields.vector("worldsize", {500, 500, 500});
        add("Turbulence",
            {{"strength", std::abs(_fields.number("force", 400.0))},
             {"size", std::max(world.x() / std::max(4.0 * _fields.number("frequency", 1.0), 1.0), 0.001)}});
        _fields.abandon("is approximated by curl noise");
    }

private:
    Scalar specialised(double strength) {
        const std::string way = specialisationOf(_fields);
        const bool rises = way == "special_ttl_increase";
        return way == "special_default"
                   ? strength
                   : curveOf(Scalar::Axis::Life, {{0.0, rises ? 0.0 : strength}, {1.0, rises ? strength : 0.0}});
    }

    /// Translates `force_application average`, which halves the difference from a velocity in each step, into a drag
    /// towards that velocity. Returns false if the affector adds its force instead.
    bool averages(const osg::Vec3d& velocity) {
        if (_fields.choice("force_application", "add average") == "add") return false;
        const double rate = std::log(2.0) / _system.step;
        add("Drag", {{"linear", rate}, {"hostWind", 0.0}});
        add("Acceleration", {{"acceleration", velocity * rate}});
        return true;
    }

    osg::Vec3d _center;
};

} // namespace

bool addForce(System& system, Stream& stream, Component& affector) {
    static const std::map<std::string, void (ForceReader::*)()> readers{
        {"linearforce", &ForceReader::linearForce},
        {"sineforce", &ForceReader::sineForce},
        {"gravity", &ForceReader::gravity},
        {"jet", &ForceReader::jet},
        {"scalevelocity", &ForceReader::scaleVelocity},
        {"vortex", &ForceReader::vortex},
        {"randomiser", &ForceReader::randomiser},
        {"directionrandomiser", &ForceReader::directionRandomiser},
        {"deflectorplane", &ForceReader::deflectorPlane},
        {"planecollider", &ForceReader::collider},
        {"spherecollider", &ForceReader::collider},
        {"boxcollider", &ForceReader::collider},
        {"pathfollower", &ForceReader::pathFollower},
        {"forcefield", &ForceReader::forceField}};
    return readAffector(readers, system, stream, affector);
}

} // namespace osgParticleLesson::importers
