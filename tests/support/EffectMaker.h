#pragma once

#include "support/Effects.h"

#include <random>
#include <set>

namespace tests {

/// Makes valid effects from the registry alone, so a new module is covered without being named.
class EffectMaker {
public:
    explicit EffectMaker(unsigned int seed) : _random(seed) {}

    osg::ref_ptr<Effect> make() {
        osg::ref_ptr effect = new Effect;
        effect->setParameters({{"gain", between(0.5, 1.0), 0.5, 1.0, "help"}});
        effect->set("step", between(0.01, 0.1));
        for (std::size_t emitters = 1 + below(2); emitters > 0; --emitters) {
            EmitterConfig& emitter = *effect->addEmitter();
            fill(emitter);
            emitter.set("visible", true);
            emitter.set("capacity", 1 + static_cast<int>(below(600)));
            emitter.addModule("Rate", {{"perSecond", between(10.0, 900.0)}});
            const std::vector<const ModuleInfo*> types = Module::getTypes();
            for (std::size_t modules = below(9); modules > 0; --modules)
                fill(*emitter.addModule(types[below(types.size())]->name));

            // Few emitters are fit for these.
            const std::set<std::string> choosy{"Mark", "Tube", "Glare"};
            for (const osg::ref_ptr<Module>& module : emitter.getModules())
                if (choosy.count(module->getType()) > 0 && hasErrors(effect->validate())) module->set("enabled", false);
        }
        return effect;
    }

private:
    double between(double low, double high) { return std::uniform_real_distribution<double>(low, high)(_random); }
    std::size_t below(std::size_t count) { return _random() % count; }

    Scalar makeScalar(const PropertyInfo& info) {
        const double low = std::max(info.minimum, -5.0);
        const double high = std::min(info.maximum, low + 10.0);
        if (info.type == PropertyInfo::Type::Integer) return std::ceil(between(low, high));
        const double a = between(low, high);
        const double b = between(a, high);
        Scalar scalar = a;
        switch (static_cast<PropertyInfo::Variation>(below(static_cast<std::size_t>(info.variation) + 1))) {
        case PropertyInfo::Variation::Fixed: break;
        case PropertyInfo::Variation::Parameters:
            if (a / 2.0 >= info.minimum) scalar = scalar * Scalar::parameter("gain");
            break;
        case PropertyInfo::Variation::Time: scalar = Scalar::curve(Scalar::Axis::Time, {{0.1, b}, {0.7, a}}); break;
        case PropertyInfo::Variation::Birth: scalar = Scalar::random(a, b); break;
        case PropertyInfo::Variation::View:
        case PropertyInfo::Variation::Life:
            scalar = Scalar::curve(Scalar::Axis::Life, {{0, a}, {0.3, b}, {0.3, a}});
            break;
        }
        return scalar;
    }

    void fill(Configurable& object) {
        for (const PropertyInfo& info : object.getProperties()) {
            if (below(3) == 0) continue;
            std::vector<Scalar> numbers(info.defaultValue.numbers.size());
            for (Scalar& number : numbers) number = makeScalar(info);
            if (!numbers.empty()) object.set(info.name, numbers);
            else if (!info.choices.empty()) object.set(info.name, info.choices[below(info.choices.size())]);
            else if (info.type == PropertyInfo::Type::Flag) object.set(info.name, below(8) > 0);
        }
    }

    std::mt19937 _random;
};

} // namespace tests
