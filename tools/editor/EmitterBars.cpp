#include "editor/EmitterBars.h"

#include "editor/Text.h"

#include <osgParticleLesson/internal/Editing.h>

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace editor {
namespace {

constexpr int rowHeight = 18;
constexpr int captionWidth = 220;
constexpr int mostRepeats = 400;

double numberOf(const Module& module, const char* property) { return module.get(property).toNumber(); }

bool isTimedBurst(const Module& module) { return module.getType() == "Burst" && module.get("action").text.empty(); }

int repeatsOf(const Module& module) {
    const double cycles = numberOf(module, "cycles");
    return cycles == 0.0 ? mostRepeats : static_cast<int>(std::min<double>(cycles, mostRepeats));
}

} // namespace

EmitterBars::EmitterBars(Document& document, Stage& stage) : _document(document), _stage(stage) {
    setObjectName("timeline");
    setToolTip("Drag the ruler to go to a time. Drag an emitter's bar, the bar's end or a burst's mark to change when "
               "it emits. Click S to show only that emitter.");
    document.listen([this](Document::Change change) {
        if (change != Document::Change::Status) _holders = internal::summarizeLinks(_document.selectedEffect()).holders;
    });
}

void EmitterBars::follow(double span) {
    if (!_grip) _span = span;
    _statuses = _document.selectedNodes()[0]->getSimulation().getEmitterStatuses();
    for (std::size_t index = 0; index < std::min(_holders.size(), _statuses.size()); ++index)
        if (EmitterStatus& holder = _statuses[_holders[index]]; _holders[index] != index) {
            holder.count += _statuses[index].count;
            holder.dropsBirths = holder.dropsBirths || _statuses[index].dropsBirths;
        }
    setMinimumHeight(rowHeight * static_cast<int>(_document.selectedEffect().getEmitters().size() + 1));
    update();
}

osg::ref_ptr<Module> EmitterBars::asPlayed(const Module& module, const EmitterConfig& emitter) const {
    const osg::ref_ptr<ParticleNode> node = _document.selectedNodes()[0];
    osg::ref_ptr played = new Module(module);
    for (const PropertyInfo& info : module.getProperties()) {
        if (info.unit != "s" || module.getInfo()->stage != ModuleInfo::Stage::Spawn) continue;
        const double own = internal::typicalValueOf(module.get(info.name).numbers[0],
                                                    [&](const std::string& name) { return node->getParameter(name); });
        played->set(info.name,
                    own + (info.name == "time" || info.name == "delay" ? emitter.get("start").toNumber() : 0.0));
    }
    return played;
}

double EmitterBars::secondsPerPixel() const { return _span / std::max(width() - captionWidth - 10, 1); }

QPoint EmitterBars::pixelOf(int row, double time) const {
    return {captionWidth + qRound(std::min(time, 2.0 * _span) / secondsPerPixel()),
            rowHeight * (row + 1) + rowHeight / 2};
}

QRect EmitterBars::soloButton(int row) { return {3, rowHeight * (row + 1) + 2, rowHeight - 3, rowHeight - 4}; }

QString EmitterBars::caption(int row) const {
    const EmitterStatus status = row < static_cast<int>(_statuses.size()) ? _statuses[row] : EmitterStatus();
    return QString("%L1").arg(status.count) + (status.dropsBirths ? " ⚠ full" : "");
}

void EmitterBars::paintRuler(QPainter& painter) const {
    const double least = 50.0 * secondsPerPixel();
    const double decade = std::pow(10.0, std::ceil(std::log10(least)));
    const double tick = decade / (decade >= 5.0 * least ? 5.0 : decade >= 2.0 * least ? 2.0 : 1.0);
    for (int index = 0; index * tick <= _span; ++index) {
        const int x = pixelOf(-1, index * tick).x();
        painter.setPen(QColor(64, 68, 76));
        painter.drawLine(x, 0, x, height());
        painter.setPen(QColor(170, 175, 185));
        painter.drawText(x + 3, rowHeight - 5, QString("%1 s").arg(index * tick));
    }
}

void EmitterBars::paintBirths(QPainter& painter, int row, const Module& module) const {
    const auto bar = [&](double from, double to) {
        painter.drawRoundedRect(QRect(pixelOf(row, from) - QPoint(0, 5), pixelOf(row, to) + QPoint(1, 4)), 2, 2);
    };
    if (isTimedBurst(module)) {
        painter.setBrush(QColor(255, 190, 60));
        for (int cycle = 0; cycle < repeatsOf(module); ++cycle) {
            const QPoint at = pixelOf(row, numberOf(module, "time") + cycle * numberOf(module, "interval"));
            painter.drawPolygon(QPolygon()
                                << at + QPoint(-6, 0) << at + QPoint(0, -7) << at + QPoint(6, 0) << at + QPoint(0, 7));
        }
    } else if (module.getType() == "Rate") {
        painter.setBrush(QColor(70, 130, 200));
        const double duration = numberOf(module, "duration");
        const double pause = numberOf(module, "pause");
        const double start =
            numberOf(module, "delay") + (duration > 0.0 && module.get("startsPaused").toFlag() ? pause : 0.0);
        if (duration == 0.0) bar(start, 2.0 * _span);
        for (int cycle = 0; duration > 0.0 && cycle < repeatsOf(module); ++cycle)
            bar(start + cycle * (duration + pause), start + cycle * (duration + pause) + duration);
    } else if (module.getType() == "Distance" || module.getType() == "Refill") {
        painter.fillRect(QRect(pixelOf(row, 0.0) - QPoint(0, 1), pixelOf(row, _span) + QPoint(0, 1)),
                         QColor(110, 170, 130));
    }
}

void EmitterBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(34, 37, 42));
    paintRuler(painter);
    const Effect::Emitters& emitters = _document.selectedEffect().getEmitters();
    for (int row = 0; row < static_cast<int>(emitters.size()); ++row) {
        const QRect words(rowHeight + 6, rowHeight * (row + 1), captionWidth - rowHeight - 16, rowHeight);
        if (row == _document.selection().emitter)
            painter.fillRect(0, words.top(), width(), rowHeight, QColor(255, 255, 255, 24));
        painter.fillRect(soloButton(row), _document.solo().count(row) > 0 ? QColor(220, 140, 20) : QColor(70, 74, 82));
        painter.setPen(QColor(220, 224, 230));
        painter.drawText(soloButton(row), Qt::AlignCenter, "S");
        painter.drawText(words, Qt::AlignVCenter,
                         fontMetrics().elidedText(qt(emitters[row]->getName()), Qt::ElideRight,
                                                  words.width() - fontMetrics().horizontalAdvance(caption(row) + " ")));
        if (caption(row).contains("full")) painter.setPen(QColor(255, 130, 110));
        painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, caption(row));
        painter.setPen(QColor(20, 22, 26));
        for (const osg::ref_ptr<Module>& module : emitters[row]->getModules())
            if (module->get("enabled").toFlag() && emitters[row]->get("enabled").toFlag())
                paintBirths(painter, row, *asPlayed(*module, *emitters[row]));
    }
    painter.fillRect(pixelOf(-1, _stage.time()).x(), 0, 2, height(), QColor(255, 90, 80));
}

std::optional<EmitterBars::Grip> EmitterBars::findGrip(const Module& module, int x) const {
    const auto isAt = [&](double time) { return std::abs(pixelOf(0, time).x() - x) <= 7; };
    for (int cycle = 0; isTimedBurst(module) && cycle < repeatsOf(module); ++cycle)
        if (isAt(numberOf(module, "time") + cycle * numberOf(module, "interval")))
            return Grip{"time", numberOf(module, "time"), x};
    if (module.getType() != "Rate") return std::nullopt;
    const double delay = numberOf(module, "delay");
    const double duration = numberOf(module, "duration");
    if (duration > 0.0 && isAt(delay + duration)) return Grip{"duration", duration, x};
    if (isAt(delay) || (x > pixelOf(0, delay).x() &&
                        (duration == 0.0 || repeatsOf(module) > 1 || x < pixelOf(0, delay + duration).x())))
        return Grip{"delay", delay, x};
    return std::nullopt;
}

void EmitterBars::mousePressEvent(QMouseEvent* event) {
    const int row = event->pos().y() / rowHeight - 1;
    const Effect::Emitters emitters = _document.selectedEffect().getEmitters();
    if (row < 0 || row >= static_cast<int>(emitters.size())) {
        _grip = Grip();
        return mouseMoveEvent(event);
    }
    if (soloButton(row).contains(event->pos())) {
        std::set<int> solo = _document.solo();
        if (solo.erase(row) == 0) solo.insert(row);
        return _document.setSolo(solo);
    }

    // A burst's mark lies over any bar.
    Selection chosen{_document.selection().effect, row, -1};
    for (int index = 0; index < static_cast<int>(emitters[row]->getModules().size()); ++index) {
        const std::optional<Grip> grip =
            findGrip(*asPlayed(*emitters[row]->getModules()[index], *emitters[row]), event->pos().x());
        if (!grip || (_grip && grip->property != "time")) continue;
        _grip = grip;
        _grip->number = numberOf(*emitters[row]->getModules()[index], grip->property.c_str());
        chosen.module = index;
    }
    _document.select(chosen);
    update();
}

void EmitterBars::mouseMoveEvent(QMouseEvent* event) {
    if (!_grip) return;
    if (_grip->property.empty()) {
        _stage.setPaused(true);
        return _stage.seek(std::clamp((event->pos().x() - captionWidth) * secondsPerPixel(), 0.0, _span));
    }
    const double grain = std::pow(10.0, std::floor(std::log10(2.0 * secondsPerPixel())));
    const double moved =
        std::round((_grip->number + (event->pos().x() - _grip->x) * secondsPerPixel()) / grain) * grain;
    const std::vector<Scalar>& numbers = _document.selectedPart().get(_grip->property).numbers;
    if (!numbers.empty() && numbers[0].isConstant())
        _document.setValue(_grip->property,
                           event->pos().x() == _grip->x
                               ? _grip->number
                               : toDigits(std::max(moved, _grip->property == "duration" ? grain : 0.0), 9),
                           Document::Change::Handle);
    update();
}

void EmitterBars::mouseReleaseEvent(QMouseEvent* /*event*/) { _grip.reset(); }

} // namespace editor
