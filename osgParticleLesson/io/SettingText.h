#pragma once

#include "io/Body.h"
#include "settings/NodeLink.h"
#include "settings/StateSetting.h"
#include "settings/UserObjects.h"

/// The objects that hold what Surroundings.h sets, to and from the text of their bodies.
namespace osgParticleLesson {

std::string formatLink(const NodeLink& link);
std::optional<NodeLink> parseLink(const std::vector<std::string>& words);

void readInto(BodyReader& body, NodeSetting& setting);
void readInto(BodyReader& body, SceneryLink& scenery);
void readInto(BodyReader& body, StateSetting& setting);

void writeOut(osgDB::OutputStream& stream, const NodeSetting& setting);
void writeOut(osgDB::OutputStream& stream, const SceneryLink& scenery);
void writeOut(osgDB::OutputStream& stream, const StateSetting& setting);

} // namespace osgParticleLesson
