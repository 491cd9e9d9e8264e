#include "io/PartUserData.h"

#include "base/Text.h"

#include <osg/UserDataContainer>

#include <map>

namespace osgParticleLesson {
namespace {

using PartsByIndex = std::map<std::string, Configurable*>;

void indexParts(const Configurable& whole, const std::string& prefix, PartsByIndex& parts) {
    const auto addAll = [&](const auto& list) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            parts[prefix + std::to_string(index)] = list[index].get();
            indexParts(*list[index], prefix + std::to_string(index) + ' ', parts);
        }
    };
    if (const auto* const effect = dynamic_cast<const Effect*>(&whole)) addAll(effect->getEmitters());
    else if (const auto* const emitter = dynamic_cast<const EmitterConfig*>(&whole)) addAll(emitter->getModules());
}

} // namespace

std::vector<NestedObject> listUserData(const Configurable& whole) {
    PartsByIndex parts;
    indexParts(whole, {}, parts);
    std::vector<NestedObject> nested;
    for (const auto& [index, part] : parts)
        if (part->getUserDataContainer())
            nested.push_back({std::string(userDataKeyword) + ' ' + quote(index), part->getUserDataContainer()});
    return nested;
}

void readUserData(BodyReader& body, Configurable& whole) {
    PartsByIndex parts;
    for (const Statement& statement : body.statements()) {
        if (statement.name != userDataKeyword) continue;
        if (parts.empty()) indexParts(whole, {}, parts);
        const osg::ref_ptr<osg::Object> object = body.readNested(statement);
        auto* const container = dynamic_cast<osg::UserDataContainer*>(object.get());
        const std::vector<std::string> words = splitWords(statement.arguments).value_or(std::vector<std::string>());
        const auto part = words.size() == 1 ? parts.find(words[0]) : parts.end();
        if (container && part != parts.end()) part->second->setUserDataContainer(container);
        else
            body.fail(statement.line, "userData: it takes the quoted index of an emitter or a module that exists, and "
                                      "an osg::DefaultUserDataContainer between braces");
    }
}

} // namespace osgParticleLesson
