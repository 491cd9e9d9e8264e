// The grammar of .particle, .pu and .material files, and their translation.

#include "Exercise.h"

#include <osgParticleLesson/Importers.h>

#include <osgDB/Registry>

#include <osgParticleLesson/internal/Plugins.h>
#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const osgParticleLesson::OsgParticleConverter linksTheImporters;
    osgParticleLesson::Diagnostics diagnostics;
    const osg::ref_ptr options = new osgDB::Options("allSystems");
    const osgParticleLesson::internal::DiagnosticCollector collector(diagnostics);
    std::istringstream text({data, size});
    osgDB::ReaderWriter::ReadResult result =
        osgDB::Registry::instance()->getReaderWriterForExtension("particle")->readNode(text, options);
    if (!result.validNode() && diagnostics.empty()) std::abort();
    tests::exercise(result.getNode());
    return 0;
}
