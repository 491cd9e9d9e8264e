#pragma once

#include "support/Effects.h"

#include <QWidget>
#include <QtTest/QTest>

namespace tests {

/// Shows the window, and gives it the keyboard.
void showAndActivate(QWidget& window);

/// A press, a few moves and a release, through the window system's event path.
void drag(QWidget& widget, const QPoint& from, const QPoint& to, Qt::MouseButton button = Qt::LeftButton,
          Qt::KeyboardModifiers keys = {});

/// Runs `answer` on the next modal dialog, once it is open.
void whenAsked(const std::function<void(QWidget& dialog)>& answer);

/// Handles the events that are pending, and those that they cause, such as layouts and repaints.
void settle();

/// Moves the TestClock on, and fires the timers of the widget, as if that time had passed for them.
void passTime(QWidget& widget, double seconds);

/// Handles events until the condition holds, for what comes from the window system or the file system. The editor's
/// own delays are cut short.
bool handleEventsUntil(const std::function<bool()>& condition);

/// The one that is shown.
template <typename Widget> Widget& shownChild(QWidget& parent, const QString& name = {}, int index = 0) {
    settle();
    for (Widget* child : parent.findChildren<Widget*>(name))
        if (child->isVisible() && index-- == 0) return *child;
    throw std::runtime_error("no such widget is shown: " + name.toStdString());
}

} // namespace tests
