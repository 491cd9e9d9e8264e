#include "kernel/Recorder.h"

#include "base/Text.h"
#include "formula/HostNumber.h"
#include "kernel/FormulaRecording.h"

#include <utility>

namespace osgParticleLesson {
namespace {

/// A module's own random draws are numbered from 0, and those of its properties' components from here.
constexpr std::uint32_t firstPropertyDraw = 0x1000;

Axes selectAxes(Boolean condition, const Axes& yes, const Axes& no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}

} // namespace

Recorder::Recorder(EmitterContext& context)
    : emitter(context), time(load(Op::Input, input::Time)), _idLow(load(Op::Attribute, attribute::IdLow, Type::Uint)),
      _idHigh(load(Op::Attribute, attribute::IdHigh, Type::Uint)) {
    for (const Layout::Attribute& each : context.layout.attributes)
        attributes.push_back(each.constant ? Float(*each.constant) : Float(load(Op::Attribute, each.column)));
    if (context.variant.spawns) time = time - max(attributes[attribute::FirstOwn + spawned::Time], 0.0);
    time = time - context.config.get("start").toNumber();
}

void Recorder::enter(std::size_t moduleIndex) {
    _moduleIndex = moduleIndex;
    _draws = 0;
}

std::vector<Float*> Recorder::changeables() {
    std::vector<Float*> all{&motion.drag,         &motion.quadraticDrag, &motion.hostWind,   &motion.pace,
                            &inheritedShare,      &drawing.aspect,       &drawing.stretch,   &drawing.turn,
                            &drawing.cell,        &drawing.nextCell,     &drawing.cellBlend, &drawing.glow,
                            &drawing.lit,         &drawing.pivotX,       &drawing.pivotY,    &drawing.leastPixels,
                            &drawing.mostPixels,  &drawing.facing,       &drawing.columns,   &drawing.rows,
                            &drawing.temperature, &drawing.absorption};
    for (Vec3* vector : {&motion.acceleration, &motion.wind, &drawing.offset, &drawing.axis, &drawing.up})
        all.insert(all.end(), {&vector->x, &vector->y, &vector->z});
    for (Float& each : attributes) all.push_back(&each);
    return all;
}

void Recorder::when(Boolean condition, const std::function<void()>& record) {
    if (const std::optional<bool> always = known(condition)) return *always ? record() : void();
    std::vector<std::pair<Float*, Float>> before;
    for (Float* each : changeables()) before.emplace_back(each, *each);
    const Boolean died = std::exchange(dies, Boolean());
    const Boolean wasOn = std::exchange(isOn, isOn & condition);
    const std::size_t firstObstacle = obstacles.size();

    record();

    for (const auto& [each, old] : before) *each = select(condition, *each, old);
    dies = died | (dies & condition);
    isOn = wasOn;
    for (std::size_t index = firstObstacle; index < obstacles.size(); ++index)
        obstacles[index].sweep = [condition, sweep = obstacles[index].sweep](const Vec3& from, const Vec3& travel) {
            Contact contact = sweep(from, travel);
            contact.share = select(condition, contact.share, noContact);
            return contact;
        };
}

Float* Recorder::findAttribute(const std::string& name) {
    const int index = indexOfName(emitter.layout.attributes, name);
    return index < 0 ? nullptr : &attributes[index];
}

const Value& Recorder::value(const char* property) const { return module().get(property); }

Float Recorder::number(const char* property) { return component(module(), property, 0); }

Vec3 Recorder::vector(const char* property) {
    return {component(module(), property, 0), component(module(), property, 1), component(module(), property, 2)};
}

Rgba Recorder::color(const char* property) {
    return {component(module(), property, 0), component(module(), property, 1), component(module(), property, 2),
            component(module(), property, 3)};
}

std::shared_ptr<const Mesh> Recorder::mesh(const char* property, Mesh::Need need) {
    std::shared_ptr<const Mesh>& known = emitter.meshes[_moduleIndex];
    if (!known) known = std::make_shared<const Mesh>(meshOf(value(property), emitter.config, nullptr, need));
    return known;
}

Float Recorder::computed(const ComputedInput& compute) {
    const std::uint32_t own = _draws++;
    const auto [entry, isNew] =
        emitter.computedNumbers.try_emplace({_moduleIndex, own}, static_cast<int>(emitter.computedInputs.size()));
    if (isNew)
        emitter.computedInputs.emplace_back(
            [compute, own](double time, std::uint32_t seed) { return compute(time, hashMix(hashMix(seed) + own)); });
    return load(Op::Input, input::FirstParameter + static_cast<int>(emitter.parameters.size()) + entry->second);
}

Obstacle Recorder::sceneCollider(const std::string& name) {
    constexpr std::size_t carryInputs = 12;
    const auto [entry, isNew] =
        emitter.colliderNumbers.try_emplace(_moduleIndex, static_cast<std::uint32_t>(emitter.colliders.size()));
    if (isNew) {
        emitter.colliders.push_back(
            {name, emitter.world,
             input::FirstParameter + static_cast<int>(emitter.parameters.size() + emitter.computedInputs.size())});
        emitter.computedInputs.resize(emitter.computedInputs.size() + carryInputs);
    }
    Obstacle obstacle;
    obstacle.sweep = [number = entry->second](const Vec3& from, const Vec3& travel) {
        const Recorded sweep =
            instruct(Op::Sweep, Type::Contact, {from.x, from.y, from.z, travel.x, travel.y, travel.z}, number);
        const auto part = [&](std::uint32_t which) {
            return Float(instruct(Op::ContactField, Type::Float, {sweep.symbol}, which));
        };
        return Contact{part(0), {part(1), part(2), part(3)}, part(4)};
    };
    obstacle.carry = [first = emitter.colliders[entry->second].firstInput](const Vec3& point) {
        return inputAxes(first)(point) + inputVector(first + 9);
    };
    return obstacle;
}

Float& Recorder::ownAttribute(const std::string& name, float initial) {
    Layout& layout = emitter.layout;
    if (Float* const existing = findAttribute(name)) return *existing;
    layout.attributes.push_back({name, initial, false, {}, layout.columnCount++});
    return attributes.emplace_back(load(Op::Attribute, layout.attributes.back().column));
}

Float& Recorder::drawingAttribute(const std::string& name) {
    Float& attribute = ownAttribute(name, 0.0F);
    emitter.layout.attributes[indexOfName(emitter.layout.attributes, name)].isForDrawing = true;
    return attribute;
}

Float& Recorder::ownValue(const std::string& name) {
    if (name.rfind(parentPrefix, 0) == 0) {
        const std::vector<std::string>& all = emitter.wiring.inherited;
        return attributes[emitter.layout.firstInherited +
                          (std::find(all.begin(), all.end(), name.substr(parentPrefix.size())) - all.begin())];
    }
    return *findAttribute(valueAttribute(name));
}

Float Recorder::component(const Configurable& object, const char* property, std::size_t index) {
    if (const Scalar& scalar = object.get(property).numbers[index]; scalar.isConstant()) return scalar.low;

    // Numbering the draw by the property's name keeps results the same when a module gains properties.
    std::uint32_t number = firstPropertyDraw + static_cast<std::uint32_t>(index);
    for (const char letter : std::string_view(property)) number = hashMix(number) + static_cast<std::uint8_t>(letter);
    return recordFormula(*this, formulaOf(object, property, emitter.scope, index),
                         [&](std::uint32_t chance) { return unit(draw(number + hashMix(chance))); });
}

Vec3 Recorder::origin() {
    // Every module must get the same random numbers for it, so they are drawn as for one that no emitter has. Positions
    // in its own formula are measured from the node.
    constexpr std::size_t noModule = 255;
    if (_moduleIndex == noModule) return {};
    const std::size_t current = std::exchange(_moduleIndex, noModule);
    const Vec3 place{component(emitter.config, "origin", 0), component(emitter.config, "origin", 1),
                     component(emitter.config, "origin", 2)};
    _moduleIndex = current;
    return place;
}

Uint Recorder::draw(std::uint32_t number) const {
    const Uint stream = hash(load(Op::Input, input::Seed, Type::Uint), hashMix(emitter.index + 1));
    const Uint particle = hash(hash(stream, _idHigh), _idLow);
    return hash(particle, hashMix(hashMix(static_cast<std::uint32_t>(_moduleIndex) + 1) + number));
}

Float Recorder::random() { return unit(draw(_draws++)); }

Float Recorder::randomThisStep() {
    return unit(hash(draw(_draws++), hash(load(Op::Input, input::Step, Type::Uint), 1U)));
}

/// The maximum of n uniform numbers has the same distribution as the n-th root of one.
Float Recorder::randomRadius(int dimensions) {
    Float share = random();
    for (int more = 1; more < dimensions; ++more) share = max(share, random());
    return share;
}

Vec3 Recorder::randomDirection() {
    const Float height = random() * 2.0 - 1.0;
    const Float turn = random();
    const Float radius = sqrt(1.0 - height * height);
    return {radius * cosTurns(turn), radius * sinTurns(turn), height};
}

Rgba Recorder::particleColor() const {
    const Vec3 rgb = vectorAt(attribute::Color);
    return {rgb.x, rgb.y, rgb.z, attributes[attribute::Color + 3]};
}

void Recorder::setParticleColor(const Rgba& color) {
    setVectorAt(attribute::Color, {color.r, color.g, color.b});
    attributes[attribute::Color + 3] = color.a;
}

Float Recorder::serial() const { return toFloat(_idLow & generationMask); }

Float Recorder::generation() const { return emitter.refills ? toFloat(_idHigh & generationMask) : Float(0.0); }

Placement Recorder::placement() const {
    Placement own;
    if (emitter.world)
        own = {inputVector(input::Anchor),  inputVector(input::StartOrigin), inputVector(input::EndOrigin),
               inputAxes(input::StartAxes), inputAxes(input::EndAxes),       inputAxes(input::InverseAxes)};
    if (!emitter.variant.spawns) return own;

    const Vec3 x = ofSpawn(spawned::AxisX);
    const Vec3 z = ofSpawn(spawned::AxisZ);
    const Float perArea = 1.0 / max(dot(z, z), 1e-30);
    const Vec3 y = cross(z, x) * sqrt(perArea);
    const Axes axes{x, y, z};
    const Axes inverse{Vec3{x.x, y.x, z.x} * perArea, Vec3{x.y, y.y, z.y} * perArea, Vec3{x.z, y.z, z.z} * perArea};
    const Boolean isOwn = emitter.world ? !isSpawned() : Boolean(false);
    return {emitter.world ? select(isOwn, own.anchor, ofSpawn(spawned::Anchor)) : Vec3(),
            select(isOwn, own.startOrigin, ofSpawn(spawned::Origin)),
            select(isOwn, own.endOrigin, ofSpawn(spawned::Origin)),
            selectAxes(isOwn, own.start, axes),
            selectAxes(isOwn, own.end, axes),
            selectAxes(isOwn, own.inverse, inverse)};
}

Axes Recorder::emitterAxes() const { return isAtEye ? uprightAxes() : hasPlacement() ? placement().end : Axes(); }

Axes Recorder::turnedAxes() const {
    const Axes own = emitterAxes();
    if (!emitter.layout.surfaceNormal) return own;
    const Vec3 given = vectorAt(*emitter.layout.surfaceNormal);
    const Vec3 z = normalize(own.along(given));

    // Straight down, any half turn would do.
    const Boolean isOpposite = z.z < -0.9999;
    const Float factor = 1.0 / max(1.0 + z.z, 1e-6);
    const Vec3 x = select(isOpposite, Vec3{1.0, 0.0, 0.0}, Vec3{1.0 - z.x * z.x * factor, -z.x * z.y * factor, -z.x});
    return selectAxes(dot(given, given) > 0.0, {own(x), own(cross(z, x)), own(z)}, own);
}

Axes Recorder::uprightAxes() const {
    if (emitter.isUpright) return isAtEye ? inputAxes(input::UprightAtEye) : Axes();
    const Axes own = inputAxes(emitter.world ? input::UprightInWorld : input::UprightInLocal);
    if (!emitter.variant.spawns) return own;
    const Vec3 east = ofSpawn(spawned::East);
    const Vec3 up = ofSpawn(spawned::Up);
    const auto inSpace = [&](const Vec3& axis) {
        return emitter.world ? axis : normalize(inputAxes(input::InverseAxes)(axis));
    };
    return selectAxes(isSpawned(), {inSpace(east), inSpace(cross(up, east)), inSpace(up)}, own);
}

Vec3 Recorder::toEmitter(const Vec3& vector) const {
    return isAtEye ? uprightAxes().along(vector) : hasPlacement() ? placement().inverse(vector) : vector;
}

Vec3 Recorder::positionInEmitter() {
    if (!hasPlacement()) return position() - origin();
    const Placement placed = placement();
    const Vec3 fromOrigin = position() - placed.endOrigin;
    return placed.inverse(emitter.world ? cancel(vectorAt(attribute::Anchor), placed.anchor) + fromOrigin
                                        : fromOrigin) -
           origin();
}

Vec3 Recorder::fromEye() const {
    if (!emitter.look.inWorld) return position() - inputVector(input::EyeInLocal);
    return cancel(vectorAt(attribute::Anchor), inputVector(input::EyeAnchor)) +
           (position() - inputVector(input::EyeInWorld));
}

void Recorder::setVectorAt(int first, const Vec3& vector) {
    attributes[first] = vector.x;
    attributes[first + 1] = vector.y;
    attributes[first + 2] = vector.z;
}

Vec3 Recorder::inputVector(int first) {
    return {load(Op::Input, first), load(Op::Input, first + 1), load(Op::Input, first + 2)};
}

Axes Recorder::inputAxes(int first) { return {inputVector(first), inputVector(first + 3), inputVector(first + 6)}; }

} // namespace osgParticleLesson
