#pragma once

#include <osg/Notify>

#include <string>

namespace tests {

/// Keeps what goes to osg::notify while it lives.
class Notices {
public:
    Notices() { osg::setNotifyHandler(_keeper); }
    Notices(const Notices&) = delete;
    Notices& operator=(const Notices&) = delete;
    ~Notices() { osg::setNotifyHandler(_before); }

    const std::string& text() const { return _keeper->text; }

private:
    struct Keeper : osg::NotifyHandler {
        void notify(osg::NotifySeverity /*severity*/, const char* message) override { text += message; }
        std::string text;
    };

    osg::ref_ptr<Keeper> _keeper = new Keeper;
    osg::ref_ptr<osg::NotifyHandler> _before = osg::getNotifyHandler();
};

} // namespace tests
