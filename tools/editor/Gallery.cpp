#include "editor/Gallery.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

namespace editor {

Gallery::Gallery(const QString& dataFolder, QString particleTool, const std::function<void(const QString&)>& chosen)
    : _particleTool(std::move(particleTool)) {
    setViewMode(IconMode);
    setResizeMode(Adjust);
    setMovement(Static);
    setIconSize({104, 78});
    setGridSize({116, 104});
    QPixmap blank(iconSize());
    blank.fill(Qt::black);
    for (const char* folder : {"effects", "scenes"}) {
        for (const QFileInfo& file :
             QDir(dataFolder + "/" + folder).entryInfoList({"*.osgt"}, QDir::Files, QDir::Name)) {
            auto* item = new QListWidgetItem(
                blank, file.completeBaseName() + (folder == QString("scenes") ? " scene" : ""), this);
            item->setData(Qt::UserRole, file.absoluteFilePath());
        }
    }
    const auto choose = [chosen](const QListWidgetItem* item) { chosen(item->data(Qt::UserRole).toString()); };
    connect(this, &QListWidget::itemClicked, this, choose);
    connect(&_renderProcess, qOverload<int, QProcess::ExitStatus>(&QProcess::finished), this, [this] {
        if (const QPixmap picture(thumbnailOf(_next)); !picture.isNull()) item(_next)->setIcon(picture);
        ++_next;
        loadThumbnails();
    });
    loadThumbnails();
}

Gallery::~Gallery() {
    _renderProcess.disconnect();
    _renderProcess.kill();
    _renderProcess.waitForFinished();
}

QString Gallery::thumbnailOf(int index) const {
    const QFileInfo file(item(index)->data(Qt::UserRole).toString());
    const QString key = file.absoluteFilePath() + QString::number(file.lastModified().toMSecsSinceEpoch());
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
    QDir().mkpath(folder);
    return folder + "/" + QCryptographicHash::hash(key.toUtf8(), QCryptographicHash::Sha1).toHex() + ".png";
}

void Gallery::loadThumbnails() {
    for (; _next < count(); ++_next) {
        const QPixmap picture(thumbnailOf(_next));
        if (picture.isNull())
            return _renderProcess.start(_particleTool, {"render", item(_next)->data(Qt::UserRole).toString(), "--size",
                                                        "208x156", "-o", thumbnailOf(_next)});
        item(_next)->setIcon(picture);
    }
}

void Gallery::waitForThumbnails() {
    while (_renderProcess.waitForFinished()) {
    }
}

} // namespace editor
