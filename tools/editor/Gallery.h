#pragma once

#include <QListWidget>
#include <QProcess>

#include <functional>

namespace editor {

/// The installed effects and scenes. `particletool` draws their thumbnails one by one, into the user's cache.
class Gallery : public QListWidget {
public:
    Gallery(const QString& dataFolder, QString particleTool, const std::function<void(const QString& path)>& chosen);
    ~Gallery() override;

    void waitForThumbnails();

private:
    QString thumbnailOf(int index) const;
    void loadThumbnails();

    QString _particleTool;
    QProcess _renderProcess;
    int _next = 0;
};

} // namespace editor
