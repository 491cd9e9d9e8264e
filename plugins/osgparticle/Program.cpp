#include "osgparticle/Conversion.h"

#include <osgParticle/AccelOperator>
#include <osgParticle/AngularAccelOperator>
#include <osgParticle/AngularDampingOperator>
#include <osgParticle/BounceOperator>
#include <osgParticle/DampingOperator>
#include <osgParticle/ExplosionOperator>
#include <osgParticle/FluidFrictionOperator>
#include <osgParticle/FluidProgram>
#include <osgParticle/ForceOperator>
#include <osgParticle/ModularProgram>
#include <osgParticle/OrbitOperator>
#include <osgParticle/SinkOperator>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// Programs and their operators.

namespace {

using namespace osgParticle;
using osgParticle::Program;
using Domain = DomainOperator::Domain;

bool isSurface(const Domain& domain) {
    return domain.type == Domain::TRI_DOMAIN || domain.type == Domain::RECT_DOMAIN ||
           domain.type == Domain::DISK_DOMAIN;
}

/// Returns the triangles of a surface, as three corners each.
std::vector<osg::Vec3> cornersOf(const Domain& domain) {
    if (domain.type == Domain::TRI_DOMAIN) return {domain.v1, domain.v2, domain.v3};
    if (domain.type == Domain::RECT_DOMAIN)
        return {domain.v1,
                domain.v1 + domain.v2,
                domain.v1 + domain.v2 + domain.v3,
                domain.v1,
                domain.v1 + domain.v2 + domain.v3,
                domain.v1 + domain.v3};
    constexpr int sides = 64;
    osg::Quat turn;
    turn.makeRotate(osg::Vec3d(0, 0, 1), domain.plane.getNormal());
    const auto rim = [&](int side, float radius) {
        return domain.v1 +
               turn *
                   osg::Vec3(std::cos(2.0F * osg::PIf * side / sides), std::sin(2.0F * osg::PIf * side / sides), 0.0F) *
                   radius;
    };
    std::vector<osg::Vec3> corners;
    for (int side = 0; side < sides; ++side) {
        corners.insert(corners.end(), {rim(side, domain.r2), rim(side, domain.r1), rim(side + 1, domain.r1)});
        if (domain.r2 > 0.0F)
            corners.insert(corners.end(), {rim(side, domain.r2), rim(side + 1, domain.r1), rim(side + 1, domain.r2)});
    }
    return corners;
}

/// Converts a program's operators into modules. osgParticle transforms a program's values to world coordinates and then
/// applies them in the system's coordinates, so both matrices apply here.
class ProgramReader {
public:
    ProgramReader(Conversion& conversion, const Program& program, const osg::Matrixd& programToWorld,
                  bool movesWithEmitter)
        : _conversion(conversion), _program(program),
          _movesWithEmitter(movesWithEmitter && program.getReferenceFrame() == Program::RELATIVE_RF),
          _toWorld((program.getReferenceFrame() == Program::RELATIVE_RF ? programToWorld : osg::Matrixd()) *
                   conversion.systemToWorld),
          _toNode(_toWorld * osg::Matrixd::inverse(conversion.nodeToWorld)),
          _mass(std::max<double>(conversion.particle.getMass(), 1e-30)) {}

    void read() {
        const std::size_t first = _conversion.config.getModules().size();
        if (const auto* fluid = exactly<FluidProgram>(&_program)) {
            const double radius = _conversion.particle.getRadius();
            const double area = osg::PI * radius * radius;
            push("Acceleration", "acceleration",
                 fluid->getAcceleration() * (1.0 - fluid->getFluidDensity() * area * radius * 4.0 / 3.0 / _mass),
                 _conversion.systemToWorld, {});
            drag(area * 6.0 * osg::PI * fluid->getFluidViscosity(), area * 0.2 * osg::PI * fluid->getFluidDensity(),
                 fluid->getWind());
        } else if (const auto* modular = exactly<ModularProgram>(&_program)) {
            for (int index = 0; index < modular->numOperators(); ++index)
                if (const Operator* each = modular->getOperator(index); each && each->isEnabled()) readOperator(each);
        } else {
            refuse(&_program, "program");
        }
        _conversion.schedule(first, _program, "program " + std::to_string(first));
    }

private:
    /// Adds a module whose `field` is a vector. `toWorld` leads from the vector's coordinates to the world's.
    void push(const char* type, const char* field, const osg::Vec3d& vector, const osg::Matrixd& toWorld,
              Settings settings) {
        if (vector.length2() == 0.0) return;
        const bool turns = _conversion.isLocal || (_movesWithEmitter && &toWorld == &_toWorld);
        settings["axes"] = turns ? "emitter" : "upright";
        settings[field] = osg::Matrixd::transform3x3(
            vector, toWorld * (turns ? osg::Matrixd::inverse(_conversion.nodeToWorld) : _conversion.worldToUpright));
        _conversion.add(type, settings);
    }

    /// Adds drag towards the wind. `linear` is the force in newtons for each m/s, and `quadratic` for each (m/s)^2.
    void drag(double linear, double quadratic, const osg::Vec3d& wind) {
        _conversion.add("Drag", {{"linear", linear / _mass}, {"quadratic", quadratic / _mass}, {"hostWind", 0.0}});
        // Strong drag depends on how it is integrated.
        _conversion.add("Motion", {{"method", "forcesFirst"}});
        push("Wind", "velocity", wind, _conversion.systemToWorld, {{"gusts", 0.0}});
    }

    osg::Vec3d placeOf(const osg::Vec3d& point) {
        if (!_conversion.isLocal && !_movesWithEmitter)
            _conversion.warn("the places of its operators are fixed to its emitter, and follow if that moves");
        return point * _toNode;
    }

    void readOperator(const Operator* each) {
        if (const auto* acceleration = exactly<AccelOperator>(each)) {
            push("Acceleration", "acceleration", acceleration->getAcceleration(), _toWorld, {});
        } else if (const auto* force = exactly<ForceOperator>(each)) {
            push("Acceleration", "acceleration", osg::Vec3d(force->getForce()) / _mass, _toWorld, {});
        } else if (const auto* friction = exactly<FluidFrictionOperator>(each)) {
            const double radius =
                friction->getOverrideRadius() > 0.0F ? friction->getOverrideRadius() : _conversion.particle.getRadius();
            drag(6.0 * osg::PI * friction->getFluidViscosity() * radius,
                 0.2 * osg::PI * friction->getFluidDensity() * radius * radius, friction->getWind());
        } else if (const auto* damping = exactly<DampingOperator>(each)) {
            readDamping(*damping);
        } else if (const auto* angular = exactly<AngularAccelOperator>(each)) {
            readAngularAcceleration(angular->getAngularAcceleration());
        } else if (const auto* angularDamping = exactly<AngularDampingOperator>(each)) {
            readAngularDamping(1.0 - angularDamping->getDamping().z());
        } else if (const auto* orbit = exactly<OrbitOperator>(each)) {
            _conversion.add("Attractor", {{"center", placeOf(orbit->getCenter())},
                                          {"strength", orbit->getMagnitude()},
                                          {"falloff", "inverseSquare"},
                                          {"softening", std::max<double>(orbit->getEpsilon(), 1e-9)},
                                          {"reach", std::min<double>(orbit->getMaxRadius(), endless)}});
        } else if (const auto* explosion = exactly<ExplosionOperator>(each)) {
            const double sigma = explosion->getSigma() != 0.0F ? explosion->getSigma() : 1.0;
            _conversion.add("Attractor", {{"center", placeOf(explosion->getCenter())},
                                          {"strength", -explosion->getMagnitude() / (sigma * std::sqrt(2.0 * osg::PI))},
                                          {"falloff", "inverseSquare"},
                                          {"softening", std::max<double>(explosion->getEpsilon(), 1e-9)},
                                          {"thickness", std::abs(sigma)},
                                          {"shell", explosion->getRadius()}});
        } else if (const auto* bounce = exactly<BounceOperator>(each)) {
            for (unsigned int index = 0; index < bounce->getNumDomains(); ++index)
                readBounce(*bounce, bounce->getDomain(index));
        } else if (const auto* sink = exactly<SinkOperator>(each)) {
            for (unsigned int index = 0; index < sink->getNumDomains(); ++index)
                readSink(*sink, sink->getDomain(index));
        } else {
            refuse(each, "operator");
        }
    }

    void readDamping(const DampingOperator& damping) {
        const osg::Vec3& kept = damping.getDamping();
        if (kept.x() != kept.y() || kept.x() != kept.z() || damping.getCutoffLow() > 0.0F ||
            damping.getCutoffHigh() < endless)
            _conversion.warn("its DampingOperator is approximated by its mean, along all axes and at all speeds");
        const double rate =
            60.0 * std::log(std::max(1.0 + ((kept.x() + kept.y() + kept.z()) / 3.0 - 1.0) / 60.0, 1e-3));
        if (rate > 0.0) _conversion.add("Thrust", {{"acceleration", 0.0}, {"growth", rate}});
        else _conversion.add("Drag", {{"linear", -rate}, {"hostWind", 0.0}});
    }

    void readAngularAcceleration(const osg::Vec3d& given) {
        const osg::Vec3d acceleration =
            osg::Matrixd::transform3x3(given, _toWorld * osg::Matrixd::inverse(_conversion.systemToWorld));
        const double life = _conversion.particle.getLifeTime();
        if (std::hypot(acceleration.x(), acceleration.y()) > 1e-6 * acceleration.length())
            _conversion.warn("its AngularAccelOperator turns particles only in their own plane, and not round X or Y");
        if (life <= 0.0)
            return _conversion.warn("its AngularAccelOperator is skipped, because its particles never die");
        const double gain = osg::RadiansToDegrees(acceleration.z()) * life;
        _conversion.add("Spin", {{"speed", curveOf(Scalar::Axis::Life, {{0.0, 0.0}, {1.0, gain / 2.0}})}});
    }

    /// Damping becomes a slower constant spin, because a Spin's speed cannot be both a random range and a curve.
    void readAngularDamping(double rate) {
        const double decay = rate * _conversion.particle.getLifeTime();
        for (const osg::ref_ptr<Module>& module : _conversion.config.getModules())
            if (module->getType() == "Spin" && std::abs(decay) > 1e-6)
                setWithinRange(*module,
                               {{"speed", times(module->get("speed").numbers[0], (1.0 - std::exp(-decay)) / decay)}});
        _conversion.warn("its AngularDampingOperator is approximated by a steady, slower spin");
    }

    /// Adds a MeshCollider for the domain, whose triangles become a hidden child of the node.
    void addSurface(const Domain& domain, Settings settings) {
        std::vector<osg::Vec3> corners = cornersOf(domain);
        for (osg::Vec3& corner : corners) corner = placeOf(corner);
        const osg::ref_ptr<osg::Geometry> surface = trianglesOf(corners);
        // Colliders are looked up by name in the whole scene, so the name is a hash of the surface and its position.
        std::size_t digest = std::hash<std::string>()(Value(_conversion.nodeToWorld.getTrans()).toString());
        for (const osg::Vec3& corner : corners)
            digest = digest * 31 + std::hash<std::string>()(Value(osg::Vec3d(corner)).toString());
        surface->setName("domain " + std::to_string(digest % 1000000000));
        surface->setNodeMask(0);
        _conversion.node->addChild(surface);
        settings["node"] = surface->getName();
        _conversion.add("MeshCollider", settings);
    }

    /// Returns a point of the plane and its normal, in the node's coordinates.
    std::pair<osg::Vec3d, osg::Vec3d> planeOf(const Domain& domain) {
        const osg::Vec3d normal = domain.plane.getNormal();
        return {placeOf(normal * (-domain.plane[3] / std::max(normal.length2(), 1e-30))),
                osg::Matrixd::transform3x3(osg::Matrixd::inverse(_toNode), normal)};
    }

    double lengthOf(double length) const {
        return osg::Matrixd::transform3x3(osg::Vec3d(length, 0, 0), _toNode).length();
    }

    void readBounce(const BounceOperator& bounce, const Domain& domain) {
        if (bounce.getCutoff() > 0.0F) _conversion.warn("the cutoff of its BounceOperator is not used");
        Settings settings{{"bounce", bounce.getResilience()}, {"slide", 1.0 - bounce.getFriction()}};
        // Colliders are one-sided, so each faces the place where the particles start.
        const osg::Vec3d start = _conversion.start;
        if (domain.type == Domain::PLANE_DOMAIN) {
            const auto [center, normal] = planeOf(domain);
            settings.insert({{"center", center}, {"normal", (start - center) * normal < 0.0 ? -normal : normal}});
            _conversion.add("PlaneCollider", settings);
        } else if (domain.type == Domain::SPHERE_DOMAIN) {
            const osg::Vec3d center = placeOf(domain.v1);
            settings.insert({{"center", center},
                             {"radius", lengthOf(domain.r1)},
                             {"side", (start - center).length() < lengthOf(domain.r1) ? "inside" : "outside"}});
            _conversion.add("SphereCollider", settings);
        } else if (isSurface(domain)) {
            addSurface(domain, settings);
        } else {
            _conversion.warn("a point, line or box of its BounceOperator is skipped, as it is in osgParticle");
        }
    }

    void readSink(const SinkOperator& sink, const Domain& domain) {
        const bool killsInside = sink.getSinkStrategy() == SinkOperator::SINK_INSIDE;
        const char* const where = killsInside ? "inside" : "outside";
        const bool isByPlace = sink.getSinkTarget() == SinkOperator::SINK_POSITION;
        if (sink.getSinkTarget() == SinkOperator::SINK_VELOCITY && domain.type == Domain::SPHERE_DOMAIN &&
            domain.v1 == osg::Vec3()) {
            _conversion.add("OnSpeed", {{"when", killsInside ? "below" : "above"}, {"speed", domain.r1}});
        } else if (isByPlace && domain.type == Domain::PLANE_DOMAIN) {
            const auto [center, normal] = planeOf(domain);
            _conversion.add("KillPlane", {{"center", center}, {"normal", killsInside ? -normal : normal}});
        } else if (isByPlace && domain.type == Domain::SPHERE_DOMAIN) {
            _conversion.add("KillSphere",
                            {{"center", placeOf(domain.v1)}, {"radius", lengthOf(domain.r1)}, {"side", where}});
        } else if (isByPlace && domain.type == Domain::BOX_DOMAIN) {
            osg::BoundingBoxd box;
            for (const osg::Vec3& corner : {domain.v1, domain.v2}) box.expandBy(placeOf(corner));
            _conversion.add("KillBox", {{"center", box.center()}, {"size", box._max - box._min}, {"side", where}});
        } else if (isByPlace && killsInside && isSurface(domain)) {
            addSurface(domain, {{"response", "kill"}});
        } else {
            _conversion.warn("a domain of its SinkOperator is skipped; supported: planes, spheres, boxes and surfaces "
                             "for places, and a sphere round 0 for velocities");
        }
    }

    Conversion& _conversion;
    const Program& _program;
    bool _movesWithEmitter;
    osg::Matrixd _toWorld;
    osg::Matrixd _toNode;
    double _mass;
};

} // namespace

void convertProgram(Conversion& conversion, const osgParticle::Program& program, const osg::Matrixd& programToWorld,
                    bool movesWithEmitter) {
    if (program.isEnabled()) ProgramReader(conversion, program, programToWorld, movesWithEmitter).read();
}

} // namespace osgParticleLesson::importers
