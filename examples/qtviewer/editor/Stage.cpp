#include "editor/Stage.h"

#include "editor/Text.h"

#include <osgParticleLesson/ParticleEventHandler.h>

#include <osg/ApplicationUsage>
#include <osg/Depth>

namespace editor {
namespace {

/// Lines on the ground that fade with distance. It writes no depth, so it hides nothing.
osg::ref_ptr<osg::Geometry> makeGrid(float spacing) {
    constexpr int reach = 10;
    const osg::ref_ptr vertices = new osg::Vec3Array;
    const osg::ref_ptr colors = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
    const auto add = [&](int x, int y, bool isAxis) {
        vertices->push_back(osg::Vec3(x, y, 0) * spacing);
        colors->push_back({0.5F, 0.55F, 0.6F,
                           (isAxis ? 0.8F : 0.4F) * std::max(1.0F - std::hypot(x + 0.0F, y + 0.0F) / reach, 0.0F)});
    };
    for (int line = -reach; line <= reach; ++line) {
        for (int along = -reach; along < reach; ++along) {
            for (const int end : {along, along + 1}) add(line, end, line == 0);
            for (const int end : {along, along + 1}) add(end, line, line == 0);
        }
    }
    osg::ref_ptr grid = new osg::Geometry;
    grid->setVertexArray(vertices);
    grid->setColorArray(colors);
    grid->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, static_cast<GLsizei>(vertices->size())));
    osg::StateSet& state = *grid->getOrCreateStateSet();
    state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state.setMode(GL_BLEND, osg::StateAttribute::ON);
    state.setAttribute(new osg::Depth(osg::Depth::LESS, 0.0, 1.0, false));
    state.setRenderBinDetails(-1, "RenderBin");
    return grid;
}

} // namespace

Stage::Stage(Document& document) : _document(document), _keys(plainLabel({})) {
    setMinimumSize(240, 180);
    _keys->setParent(this);
    _keys->setObjectName("keys");
    _keys->move(8, 8);
    _keys->setAttribute(Qt::WA_TransparentForMouseEvents);
    _keys->setStyleSheet(
        "color: #c8ccd4; background: rgba(0, 0, 0, 110); padding: 6px; font-family: monospace; font-size: 11px");
    _root->addChild(document.scene());
    _root->addChild(_grid);
    setScene(_root);
    document.listen([this](Document::Change change) { follow(change); });
    follow(Document::Change::File);
}

void Stage::follow(Document::Change change) {
    if (change == Document::Change::Status) return;
    const bool isAnotherScene = _root->getChild(0) != _document.scene();
    if (isAnotherScene) _root->setChild(0, _document.scene());
    if (change == Document::Change::File) {
        // At its very start an effect has no particles to show.
        seek(isPaused() ? 1.0 : 0.0);
        goHome();
    } else if (isAnotherScene) {
        seek(time());
    }
    // Finding the view may take a trial run, and only an effect's own fields can change the background.
    if (change != Document::Change::Selection &&
        (change != Document::Change::Value || _document.selection().emitter < 0)) {
        const osg::Vec4d background = findView(*_document.scene()).background;
        if (background != std::exchange(_preferredBackground, background))
            viewer().getCamera()->setClearColor(background);
    }
    listKeys();
    update();
}

void Stage::goHome() {
    const PreferredView home = findView(*_document.scene(), static_cast<double>(width()) / height());
    setView(home);
    _grid->removeChildren(0, _grid->getNumChildren());
    _grid->addChild(makeGrid(
        std::pow(10.0F, std::round(std::log10(static_cast<float>((home.eye - home.target).length()) / 15.0F)))));
}

void Stage::seek(double time) {
    setTime(time);
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*_root)) node->seek(time);
}

void Stage::showGrid(bool shown) {
    _grid->setNodeMask(shown ? ~0U : 0U);
    update();
}

void Stage::showKeys(bool shown) {
    _showsKeys = shown;
    listKeys();
}

void Stage::setBackground(const QColor& color) {
    if (color.isValid())
        viewer().getCamera()->setClearColor(osg::Vec4d(color.redF(), color.greenF(), color.blueF(), 1.0));
    update();
}

void Stage::listKeys() {
    const osg::ref_ptr usage = new osg::ApplicationUsage;
    osg::ref_ptr(new ParticleEventHandler(_document.selectedNodes()[0]))->getUsage(*usage);
    QStringList lines;
    QStringList listed;
    for (const KeyBinding& binding : _document.selectedEffect().getKeyBindings())
        if (!listed.contains(qt(binding.key))) listed << qt(binding.key);
    for (const QString& key : listed)
        lines << key.leftJustified(9) + qt(usage->getKeyboardMouseBindings().at(key.toStdString()));
    _keys->setText(lines.join('\n'));
    _keys->adjustSize();
    _keys->setVisible(_showsKeys && !lines.isEmpty());
}

} // namespace editor
