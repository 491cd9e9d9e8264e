#include "osgparticle/Conversion.h"

#include <osgParticleLesson/Surroundings.h>

#include <osgDB/Registry>

#include <WeatherPresets.h>

#include <sstream>

namespace osgParticleLesson::importers {

osg::ref_ptr<ParticleNode> convertPrecipitation(const osgParticle::PrecipitationEffect& old) {
    if (!exactly<osgParticle::PrecipitationEffect>(&old)) refuse(&old, "node");

    // snow() falls at up to 1 m/s, and rain() at 2 or more. Each gives a density in proportion to its intensity.
    const bool isSnow = std::abs(old.getParticleSpeed()) < 1.5F;
    const double intensity = old.getMaximumParticleDensity() / (isSnow ? 8.2 : 8.5);
    std::istringstream text(isSnow ? presets::snowfall : presets::rain);
    const osg::ref_ptr options = new osgDB::Options;
    options->setPluginStringData("fileType", "Ascii");
    osgDB::ReaderWriter* const plugin = osgDB::Registry::instance()->getReaderWriterForExtension("osgt");
    osgDB::ReaderWriter::ReadResult read =
        plugin ? plugin->readObject(text, options) : osgDB::ReaderWriter::ReadResult();
    auto* const effect = dynamic_cast<Effect*>(read.getObject());
    if (!effect) throw Unconvertible("OpenSceneGraph's plugin osgdb_osg is not installed");

    osg::ref_ptr node = new ParticleNode(effect);
    node->setName(old.getName().empty() ? effect->getName() : old.getName());
    node->setNodeMask(old.getNodeMask());

    // Half the full intensity, which is osgParticle's default, gives steady rain or snow.
    node->setParameter("rate", (isSnow ? 4.0 : 16.0) * intensity * intensity);
    if (old.getWind() != osg::Vec3()) setWind(*node, old.getWind());
    return node;
}

} // namespace osgParticleLesson::importers
