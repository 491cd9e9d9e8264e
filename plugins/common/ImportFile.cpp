#include <osgParticleLesson/Importers.h>

#include <osg/Group>

namespace osgParticleLesson {

LoadResult importFile(const std::string& path, const osgDB::Options* options) {
    LoadResult loaded = loadFile(path, options);
    if (!loaded.object || !loaded.object->asNode()) return loaded;
    const osg::ref_ptr above = new osg::Group;
    above->addChild(loaded.object->asNode());
    OsgParticleConverter converter;
    above->accept(converter);
    loaded.object = above->getNumChildren() == 1 ? above->getChild(0) : above.get();
    for (Diagnostic diagnostic : converter.getDiagnostics()) {
        diagnostic.file = path;
        loaded.diagnostics.push_back(diagnostic);
    }
    return loaded;
}

} // namespace osgParticleLesson
