#pragma once

#include "io/Body.h"
#include "settings/UserObjects.h"

/// A WindField, and the setting that holds one, to and from the text of their bodies.
namespace osgParticleLesson {

void readInto(BodyReader& body, WindField& field);
void readInto(BodyReader& body, WindSetting& setting);

void writeOut(osgDB::OutputStream& stream, const WindField& field);
void writeOut(osgDB::OutputStream& stream, const WindSetting& setting);

} // namespace osgParticleLesson
