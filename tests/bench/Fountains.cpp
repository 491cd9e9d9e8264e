#include "bench/Fountains.h"

#include "support/DataPath.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/Texture2D>
#include <osgDB/ReadFile>
#include <osgParticle/AccelOperator>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>
#include <osgParticle/ParticleSystemUpdater>

namespace bench {
namespace {

constexpr float life = 2.0F;
constexpr float drag = 0.1F;
const osg::Vec3 gravity(0.0F, 0.0F, -9.81F);
const osg::Vec4 firstColor(1.0F, 0.8F, 0.3F, 1.0F);
const osg::Vec4 lastColor(0.2F, 0.4F, 1.0F, 0.0F);

osg::ref_ptr<osg::StateSet> additiveDisc() {
    constexpr int width = 128;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(width, width, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int row = 0; row < width; ++row)
        for (int column = 0; column < width; ++column)
            image->setColor(osg::Vec4d(1, 1, 1, std::max(1.0 - std::hypot(column - 63.5, row - 63.5) / 64.0, 0.0)),
                            column, row);
    const osg::ref_ptr texture = new osg::Texture2D(image);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR_MIPMAP_NEAREST);
    osg::ref_ptr state = new osg::StateSet;
    state->setTextureAttributeAndModes(0, texture);
    state->setAttributeAndModes(new osg::BlendFunc(GL_SRC_ALPHA, GL_ONE));
    state->setAttribute(new osg::Depth(osg::Depth::LESS, 0.0, 1.0, false));
    state->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    return state;
}

osg::StateSet* sharedState() {
    static const osg::ref_ptr<osg::StateSet> state = additiveDisc();
    return state;
}

/// The cheapest drag that osgParticle can have. Its DampingOperator also looks at speed limits.
class LinearDrag : public osgParticle::Operator {
public:
    LinearDrag() = default;
    LinearDrag(const LinearDrag& other, const osg::CopyOp& copyop) : osgParticle::Operator(other, copyop) {}
    META_Object(bench, LinearDrag);

    void operate(osgParticle::Particle* particle, double dt) override {
        particle->setVelocity(particle->getVelocity() * (1.0F - drag * static_cast<float>(dt)));
    }
};

Fountain load(const std::string& name) {
    const osg::ref_ptr node = osgDB::readRefNodeFile(tests::dataPath("bench/" + name));
    auto* const ours = dynamic_cast<osgParticleLesson::ParticleNode*>(node.get());
    if (!ours) throw std::runtime_error("cannot load " + tests::dataPath("bench/" + name));
    static std::uint32_t seed = 0;
    ours->setSeed(++seed);
    return {node, positionsOf(ours)};
}

} // namespace

std::function<std::vector<osg::Vec3>()> positionsOf(const osg::ref_ptr<osgParticleLesson::ParticleNode>& node) {
    return [node] {
        std::vector<osg::Vec3> positions;
        for (const osgParticleLesson::Particle& particle : node->getSimulation().getParticles())
            positions.emplace_back(particle.position);
        return positions;
    };
}

Fountain ourFountain(int alive) {
    const std::string size = alive >= 1000000 ? "1m"
                             : alive >= 1000  ? std::to_string(alive / 1000) + "k"
                                              : std::to_string(alive);
    return load("fountain-" + size + ".osgt");
}

osg::ref_ptr<osgParticleLesson::Effect> withoutLighting(const osgParticleLesson::Effect& effect) {
    osg::ref_ptr copy = osg::clone(&effect, osg::CopyOp::DEEP_COPY_OBJECTS);
    for (const auto& emitter : copy->getEmitters()) {
        emitter->set("shading", "flat");
        for (const auto& module : emitter->getModules())
            if (module->getType() == "Light") module->set("enabled", false);
    }
    return copy;
}

Fountain noFountain(int /*alive*/) { return {new osg::Group, {}}; }

FountainMaker ourFountainWith(void (*change)(osgParticleLesson::EmitterConfig&)) {
    return [change](int alive) {
        Fountain fountain = ourFountain(alive);
        auto& node = fountain.ours();
        change(*node.getEffect()->getEmitters()[0]);
        node.setEffect(node.getEffect());
        return fountain;
    };
}

Fountain osgParticleFountain(int alive) {
    const osg::ref_ptr system = new osgParticle::ParticleSystem;
    system->setStateSet(sharedState());
    osgParticle::Particle& particle = system->getDefaultParticleTemplate();
    particle.setLifeTime(life);
    particle.setSizeRange({0.03F, 0.045F}); // Half widths.
    particle.setAlphaRange({1.0F, 1.0F});
    particle.setColorRange({firstColor, lastColor});

    const osg::ref_ptr counter = new osgParticle::ConstantRateCounter;
    counter->setNumberOfParticlesPerSecondToCreate(static_cast<float>(alive) / life);
    const osg::ref_ptr shooter = new osgParticle::RadialShooter;
    shooter->setThetaRange(0.0F, osg::PIf / 6.0F);
    shooter->setInitialSpeedRange(8.0F, 12.0F);
    const osg::ref_ptr emitter = new osgParticle::ModularEmitter;
    emitter->setParticleSystem(system);
    emitter->setCounter(counter);
    emitter->setShooter(shooter);

    const osg::ref_ptr fall = new osgParticle::AccelOperator;
    fall->setAcceleration(gravity);
    const osg::ref_ptr program = new osgParticle::ModularProgram;
    program->setParticleSystem(system);
    program->addOperator(fall);
    program->addOperator(new LinearDrag);
    const osg::ref_ptr updater = new osgParticle::ParticleSystemUpdater;
    updater->addParticleSystem(system);

    const osg::ref_ptr group = new osg::Group;
    for (osg::Node* part : std::initializer_list<osg::Node*>{emitter, program, updater, system}) group->addChild(part);
    return {group, [system] {
                std::vector<osg::Vec3> positions;
                for (int index = 0; index < system->numParticles(); ++index)
                    if (system->getParticle(index)->isAlive())
                        positions.push_back(system->getParticle(index)->getPosition());
                return positions;
            }};
}

void verifyFountain(const std::vector<osg::Vec3>& positions, std::size_t alive) {
    const auto count = static_cast<double>(positions.size());
    osg::Vec3d sum;
    osg::Vec3d squares;
    for (const osg::Vec3& position : positions) {
        sum += position;
        squares += osg::componentMultiply(position, position);
    }
    const osg::Vec3d wantedMean(0.0, 0.0, 2.72);
    const osg::Vec3d wantedSpread(2.24, 2.24, 1.95);
    bool matches = std::abs(count / static_cast<double>(alive) - 1.0) < 0.03;
    for (int axis = 0; axis < 3; ++axis) {
        const double mean = sum[axis] / count;
        const double spread = std::sqrt(squares[axis] / count - mean * mean);
        matches = matches && std::max(std::abs(mean - wantedMean[axis]), std::abs(spread - wantedSpread[axis])) <
                                 0.1 * wantedSpread[axis];
    }
    if (!matches)
        throw std::runtime_error("a contestant does not play the benchmark fountain; it has " +
                                 std::to_string(positions.size()) + " particles");
}

} // namespace bench
