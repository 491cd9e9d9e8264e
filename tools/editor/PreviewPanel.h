#pragma once

#include "editor/stage/Stage.h"

namespace editor {

/// The controls that edit the stage's Preview.
class PreviewPanel : public QWidget {
public:
    explicit PreviewPanel(Stage& stage);

private:
    template <typename Member> void change(Member Preview::*member, Member value);
    QWidget* flag(const char* name, const QString& text, bool Preview::*member);
    QWidget* slider(const char* name, double Preview::*member, double most, int steps);
    QWidget* number(const char* name, double Preview::*member, double most);

    Stage& _stage;
    std::vector<std::function<void()>> _followers; ///< Each makes one control show the preview.
    bool _isFollowing = false;
};

} // namespace editor
