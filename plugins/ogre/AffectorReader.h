#pragma once

#include "ogre/System.h"

namespace osgParticleLesson::importers {

/// The base of the classes that translate one affector into modules of one stream. Each of them has a function for
/// each type of affector that it knows.
class AffectorReader {
public:
    AffectorReader(System& system, Stream& stream, Component& affector)
        : _system(system), _stream(stream), _affector(affector), _fields(affector.fields) {}

protected:
    /// Adds a module that observers can switch by the affector's name.
    void add(const std::string& type, const Settings& settings) {
        _system.addSwitched(_stream, _affector, type, settings);
    }

    System& _system;
    Stream& _stream;
    Component& _affector;
    Fields& _fields;
};

/// Calls the function that `readers` has for the affector's type. Returns false if it has none.
template <typename Reader>
bool readAffector(const std::map<std::string, void (Reader::*)()>& readers, System& system, Stream& stream,
                  Component& affector) {
    const auto found = readers.find(affector.type);
    if (found != readers.end()) (Reader(system, stream, affector).*found->second)();
    return found != readers.end();
}

} // namespace osgParticleLesson::importers
