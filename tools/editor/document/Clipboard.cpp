#include "editor/document/Clipboard.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QTemporaryDir>

namespace editor {
namespace {

/// The clipboard has this MIME type when its emitter config only wraps a copied module.
constexpr const char* modulesType = "application/x-osgparticlelesson-modules";

/// Returns the emitters of a file, each with the parameters that it needs. If there are none, it reports the reason to
/// the document.
Effect::Emitters readEmitters(Document& document, const QString& path, const std::string& nameInMessages) {
    LoadResult loaded = importFile(path.toStdString());
    Effect::Emitters emitters;
    if (const osg::ref_ptr<osg::Node> scene = makeNode(loaded.object))
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*scene))
            for (const osg::ref_ptr<EmitterConfig>& each :
                 node->getEffect() ? node->getEffect()->getEmitters() : Effect::Emitters()) {
                emitters.emplace_back(new EmitterConfig(*each));
                emitters.back()->setParameters(each->getStandaloneParameters());
            }
    if (!emitters.empty()) return emitters;
    if (loaded.object) loaded.diagnostics.push_back({Diagnostic::Severity::Error, "it holds no emitter", {}, 0});
    for (Diagnostic& each : loaded.diagnostics) each.file = nameInMessages;
    document.report(loaded.diagnostics);
    return {};
}

void addEmitters(Document& document, const QString& editName, const Effect::Emitters& emitters, bool areModules) {
    if (emitters.empty()) return;
    document.edit(editName, [&](Effect& effect, Selection selection) {
        return areModules ? insertModules(effect, selection, *emitters[0])
                          : insertEmitters(effect, selection, emitters);
    });
}

} // namespace

void copySelection(const Document& document) {
    const Selection& selection = document.selection();
    if (selection.emitter < 0) return;
    const EmitterConfig& source = *document.selectedEffect().getEmitters()[selection.emitter];
    osg::ref_ptr copy = osg::clone(&source, osg::CopyOp::DEEP_COPY_OBJECTS);
    moveToFolder(*copy, {});
    auto* data = new QMimeData;
    if (selection.module >= 0) {
        const osg::ref_ptr<Module> module = copy->getModules()[selection.module];
        copy = new EmitterConfig;
        copy->setModules({module});
        data->setData(modulesType, "1");
        const osg::ref_ptr parameterOwner = new Effect;
        parameterOwner->setParameters(document.selectedEffect().getAllParameters());
        parameterOwner->addEmitter(copy);
    }
    const QTemporaryDir folder;
    QFile file(folder.filePath("copy.osgt"));
    saveFile(*copy, file.fileName().toStdString());
    if (file.open(QIODevice::ReadOnly)) data->setText(QString::fromUtf8(file.readAll()));
    QGuiApplication::clipboard()->setMimeData(data);
}

void paste(Document& document) {
    const QMimeData* const data = QGuiApplication::clipboard()->mimeData();
    const QTemporaryDir folder;
    QFile file(folder.filePath("pasted.osgt"));
    if (!data || !file.open(QIODevice::WriteOnly)) return;
    file.write(data->text().toUtf8());
    file.close();
    const bool areModules = data->hasFormat(modulesType);
    const Effect::Emitters emitters = readEmitters(document, file.fileName(), "the clipboard");
    for (const osg::ref_ptr<EmitterConfig>& emitter : emitters) emitter->setDirectory(document.folder());
    addEmitters(document, "paste", emitters, areModules);
}

void importEmitters(Document& document, const QString& path) {
    addEmitters(document, "import", readEmitters(document, path, path.toStdString()), false);
}

} // namespace editor
