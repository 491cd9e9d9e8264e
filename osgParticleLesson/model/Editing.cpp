#include <osgParticleLesson/internal/Editing.h>

#include "formula/Functions.h"
#include "formula/Notation.h"
#include "model/EmitterFile.h"
#include "model/Links.h"
#include "model/OwnValues.h"
#include "model/ValueCheck.h"

namespace osgParticleLesson::internal {
namespace {

Scalar withMeans(Scalar formula) {
    for (Scalar& each : formula.arguments) each = withMeans(each);
    if (formula.source == Scalar::Source::Random || formula.source == Scalar::Source::Integer)
        return (formula.low + formula.high) / 2.0;
    const bool isRange =
        formula.source == Scalar::Source::Function && (formula.name == "random" || formula.name == "integer");
    return isRange && formula.arguments.size() == 2 ? (formula.arguments[0] + formula.arguments[1]) / 2.0 : formula;
}

} // namespace

double typicalValueOf(const Scalar& formula, const ParameterLookup& parameter) {
    const auto valueOf = [&](const std::string& name) {
        return parameter(name).value_or(name == "pi" ? osg::PI : 0.0);
    };
    return roughValueOf(withMeans(substitute(formula, valueOf)));
}

Scalar* leadOf(Scalar& formula) {
    if (formula.source == Scalar::Source::Name ||
        formula.arguments.size() > (formula.source == Scalar::Source::Curve ? 1 : 2))
        return nullptr;
    if (formula.source != Scalar::Source::Function) return &formula;
    const bool isArithmetic =
        formula.arguments.size() == 2 && formula.name.find_first_not_of("+-*/") == std::string::npos;
    return isArithmetic ? leadOf(formula.arguments[0]) : nullptr;
}

std::vector<std::string> findFormulaWords(const Effect& effect, const EmitterConfig* emitter,
                                          const PropertyInfo& info) {
    std::vector<std::string> words = EffectScopes(effect).scopeOf(emitter).namesFor(info.variation);
    for (const std::string& name : functionNames())
        if (const FormulaFunction* const function = findFunction(name);
            !function || !function->isRandom || info.variation >= PropertyInfo::Variation::Birth)
            words.push_back(name + "(");
    return words;
}

TypedValue readTyped(const std::string& text, const Effect& effect, const EmitterConfig* emitter,
                     const PropertyInfo& info) {
    NotationError error;
    const std::optional<Value> value = parseNotation(text, error);
    if (!value) return {std::nullopt, error.why, error.offset};
    const auto [why, culprit] = checkValue(*value, info, EffectScopes(effect).scopeOf(emitter));
    return why.empty() ? TypedValue{value} : TypedValue{std::nullopt, why, findWord(text, culprit)};
}

void renameParameter(Configurable& object, const std::string& from, const std::string& to) {
    substitute(object, [&](const std::string& name) {
        const std::optional<FormulaInput> hidden = name == to && from != to ? findInput(name) : std::nullopt;
        return Scalar::parameter(hidden ? infoOf(*hidden).fullName : name == from ? to : name);
    });
}

LinkSummary summarizeLinks(const Effect& effect) {
    if (!hasLinks(effect)) return {};
    Expansion expansion(effect, Check::ErrorsOnly);
    return {std::move(expansion.files), std::move(expansion.holders)};
}

LinkedFile findLinkedFile(const EmitterConfig& emitter) {
    const Module* const link = linkOf(emitter);
    if (!link) return {};
    const EmitterFile file(emitter, link->get("file").text, EmitterFile::Kind::Effect);
    return {file.path(), dynamic_cast<const Effect*>(file.readEffect().object.get())};
}

} // namespace osgParticleLesson::internal
