#pragma once

#include "editor/MainWindow.h"
#include "viewer/Desktop.h"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QTreeWidget>

namespace tests {

/// The editor, paused one second into a small effect, and what a user does to it.
class Editor : public testing::Test {
protected:
    Editor() {
        showAndActivate(window);
        window.open(QString::fromStdString(path));
        window.stage().setPaused(true);
        window.stage().seek(1.0);
    }

    QTreeWidgetItem& treeItem(const QString& text) {
        return *shownChild<QTreeWidget>(window).findItems(text, Qt::MatchRecursive).at(0);
    }

    void select(const QString& text) {
        auto& tree = shownChild<QTreeWidget>(window);
        tree.scrollToItem(&treeItem(text));
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualItemRect(&treeItem(text)).center());
    }

    template <typename Widget> Widget& inField(const char* property, int index = 0) {
        return shownChild<Widget>(shownChild<QWidget>(window, property), {}, index);
    }

    static void type(QWidget& box, const QString& text) {
        box.setFocus();
        QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&box, text);
        QTest::keyClick(&box, Qt::Key_Return);
    }

    static void choose(QComboBox& box, const QString& text) {
        QTest::mouseClick(&box, Qt::LeftButton);
        settle();
        QTest::keyClicks(box.view(), text);
        QTest::keyClick(box.view(), Qt::Key_Return);
    }

    void shortcut(Qt::Key key, Qt::KeyboardModifiers more = {}) {
        showAndActivate(window);
        window.stage().setFocus();
        QTest::keyClick(window.windowHandle(), key, Qt::ControlModifier | more);
    }

    void trigger(const char* action) { window.findChild<QAction*>(action)->trigger(); }

    void answerWithFile(const std::string& name) {
        whenAsked([this, name](QWidget& dialog) {
            // Typing would open the dialog's completer, which may take the Return key for itself.
            // A selected file would win over the text.
            dialog.findChild<QAbstractItemView*>("listView")->clearSelection();
            dialog.findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(folder / name));
            dynamic_cast<QDialog&>(dialog).accept();
        });
    }

    const Effect& effect() { return window.document().selectedEffect(); }
    std::string valueOf(const char* property) { return window.document().selectedPart().get(property).toString(); }
    std::string label(const char* name) { return window.findChild<QLabel*>(name)->text().toStdString(); }

    /// As the next frame shows it.
    const Simulation& running() {
        window.stage().grabFramebuffer();
        return window.document().selectedNodes()[0]->getSimulation();
    }

    /// Opens a file with that body.
    void open(const std::string& text, const std::string& name = "other.osgt") {
        window.document().undoStack().setClean();
        ASSERT_TRUE(window.open(folder.write(name, effectFile(text)).c_str())) << label("messages");
    }

    std::string emitterNames() {
        std::string names;
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect().getEmitters()) names += emitter->getName() + ";";
        return names;
    }

    std::string moduleTypes() {
        std::string types;
        for (const osg::ref_ptr<Module>& module : effect().getEmitters()[0]->getModules())
            types += module->getType() + " ";
        return types;
    }

    static inline const std::string body =
        "parameter flow 1 range 0 4\nkey Up add flow 1\n"
        "emitter jet { Rate { perSecond 100 }; Lifetime { seconds 9 }; ConeVelocity; Tint; Resize }";
    TemporaryFolder folder;
    std::string path = folder.write("jet.osgt", effectFile(body));
    editor::MainWindow window{SOURCE_DIR "/data", BUILD_DIR "/bin/particletool"};
};

} // namespace tests
