#pragma once

#include "editor/stage/Stage.h"

#include <QFormLayout>
#include <QLabel>

namespace editor {

/// The controls that edit the stage's Preview.
class PreviewPanel : public QWidget {
public:
    explicit PreviewPanel(Stage& stage);

    /// Has the preview take its wind from that file, or with an empty path from the controls again. What is wrong with
    /// the file is shown in the panel, and after an error the wind stays as it was.
    void useWindFile(const QString& path);

private:
    template <typename Member> void change(Member Preview::*member, Member value);
    QWidget* flag(const char* name, const QString& text, bool Preview::*member);
    QWidget* slider(const char* name, double Preview::*member, double most, int steps);
    QWidget* number(const char* name, double Preview::*member, double most, double least = 0.0);
    void addWindFileRows(QFormLayout& form);

    Stage& _stage;
    QLabel* _windNote = new QLabel;
    std::vector<std::function<void()>> _followers; ///< Each makes one control show the preview.
    bool _isFollowing = false;
};

} // namespace editor
