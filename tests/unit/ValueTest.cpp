#include "support/Effects.h"

namespace tests {
namespace {

TEST(Validation, AnEffectWithAnErrorRunsNothingUntilItIsMended) {
    const osg::ref_ptr effect = new Effect;
    Module* rate = effect->addEmitter()->addModule("Rate", {{"perSecond", std::nan("")}});
    EXPECT_THAT(toString(effect->validate()), HasSubstr("Rate, perSecond: 'nan' is not a finite number"));
    EXPECT_TRUE(particlesAt(effect, 1.0).empty());
    rate->set("perSecond", 10);
    EXPECT_TRUE(effect->validate().empty());
    EXPECT_EQ(particlesAt(effect, 0.5).size(), 5U);
}

TEST(Validation, EveryModuleIsValidByDefault) {
    for (const ModuleInfo* type : Module::getTypes()) {
        const osg::ref_ptr effect = new Effect;
        effect->addEmitter()->addModule(type->name);
        EXPECT_FALSE(hasErrors(effect->validate())) << toString(effect->validate());
    }
}

TEST(Validation, EveryModuleIsDescribed) {
    for (const ModuleInfo* type : Module::getTypes()) {
        EXPECT_FALSE(type->help.empty());
        for (const PropertyInfo& info : type->properties)
            EXPECT_FALSE(info.help.empty()) << type->name << " " << info.name;
    }
}

/// Copies an effect of 10 births a second, and then doubles the rate of the original.
osg::ref_ptr<Effect> copyBeforeAnEdit(const osg::CopyOp& depth) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate { perSecond 10 }");
    osg::ref_ptr copy = osg::clone(effect.get(), depth);
    effect->getEmitters()[0]->getModules()[0]->set("perSecond", 20);
    return copy;
}

TEST(Copies, ADeepCopyIsIndependent) {
    EXPECT_EQ(particlesAt(copyBeforeAnEdit(osg::CopyOp::DEEP_COPY_ALL), 0.5).size(), 5U);
}

TEST(Copies, AShallowCopySharesItsModules) {
    EXPECT_EQ(particlesAt(copyBeforeAnEdit(osg::CopyOp::SHALLOW_COPY), 0.5).size(), 10U);
}

} // namespace
} // namespace tests
