#include "particletool/Commands.h"

#include "particletool/Player.h"
#include "particletool/Report.h"
#include "support/Offscreen.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>

#include <osg/MatrixTransform>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <algorithm>

#include <iostream>
#include <utility>

namespace particleTools {

using namespace osgParticleLesson;

namespace {

/// Whether a program that uses only osgDB gets the file's particle nodes. If not, it prints a warning.
bool opensInOsgDb(const std::string& file) {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    const osg::ref_ptr<osg::Node> ours = makeNode(loadFile(file).object);

    // This program links the importers, which find a script by its content. A host finds them only by its extension.
    const osg::ref_ptr<osg::Node> plain = registry.getReaderWriterForExtension(osgDB::getLowerCaseFileExtension(file))
                                              ? registry.readNode(file, nullptr, false).getNode()
                                              : nullptr;
    if (ours && plain && findParticleNodes(*plain).size() == findParticleNodes(*ours).size()) return true;
    std::cerr << file
              << ": warning: osgDB's own readers do not give its particle systems; 'particletool convert' writes a "
                 "file that they read\n";
    return false;
}

/// The node, below a transform that stands for those above it now, if there are any.
osg::ref_ptr<osg::Node> withItsPlace(osg::Node& node) {
    const osg::Matrixd toScene = node.getWorldMatrices().at(0);
    if (toScene.isIdentity()) return &node;
    osg::ref_ptr place = new osg::MatrixTransform(toScene);
    place->addChild(&node);
    return place;
}

} // namespace

void run(const PlayOptions& options) {
    const Input input(options.file, options.system);
    std::optional<Offscreen> offscreen;
    play(input, options, offscreen);
    if (!options.dump.empty()) writeDump(input, options.dump);
    std::cout << summarize(input, options.time) << '\n';
}

bool check(const std::vector<std::string>& files, bool strict) {
    bool passed = true;
    for (const std::string& file : files) {
        try {
            const Input input(file, {}, Input::AllSystems | Input::Wind);
            std::string last;
            for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
                std::string name = input.nameOf(*node);
                std::replace_if(
                    name.begin(), name.end(), [](unsigned char each) { return each < ' '; }, ' ');
                // Each emitter of an osgParticle system becomes a node.
                if (std::exchange(last, name) != name) std::cout << name << '\n';
            }
            passed = !input.hasBrokenSystems &&
                     (!strict || (!input.hasWarnings && (!input.scene || opensInOsgDb(file)))) && passed;
        } catch (const Failure& failure) {
            std::cerr << failure.what() << '\n';
            passed = false;
        }
    }
    return passed;
}

void convert(const std::string& input, const std::string& output, const std::string& system,
             const ConvertOptions& form) {
    // An effect with invalid values can be converted to text, and mended there.
    Input loaded(input, system, Input::Invalid | (form.makesNode ? 0U : unsigned{Input::Wind}));
    // Input has run an update, which moves animated nodes, so the file is loaded again to save it unchanged.
    if (system.empty()) loaded.object = importFile(input).object;
    osg::ref_ptr<osg::Object> saved = loaded.object;
    if (!system.empty() && saved->asNode()) {
        const osg::ref_ptr all = new osg::Group;
        for (const osg::ref_ptr<ParticleNode>& node : loaded.systems) all->addChild(withItsPlace(*node));
        saved = all->getNumChildren() == 1 ? all->getChild(0) : all.get();
    }
    if (form.makesNode) saved = makeNode(saved);
    const osg::ref_ptr options = new osgDB::Options(form.packs ? "WriteImageHint=IncludeData" : "");
    options->setPluginStringData("commentsFrom", osgDB::findDataFile(input));
    const Diagnostics diagnostics = saveFile(*saved, output, options);
    if (hasErrors(diagnostics)) throw Failure(toString(diagnostics));
}

} // namespace particleTools
