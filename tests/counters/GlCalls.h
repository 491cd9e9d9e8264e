#pragma once

#include <cstdint>
#include <map>
#include <string>

/// Counts the calls of every OpenGL function in the program, whoever makes them, and passes each on to the real driver.
/// One thread may make GL calls at a time.
namespace glCalls {

/// It is built only for x86-64 Linux. Elsewhere every count is 0.
bool areCounted();

/// The calls since the last time that this was called.
struct Counts {
    /// Of the functions whose names start so.
    std::uint64_t startingWith(const std::string& prefix) const;

    std::uint64_t all() const { return startingWith("gl"); }
    std::uint64_t draws() const;

    std::map<std::string, std::uint64_t> byName;
};

Counts take();

/// Sends the calls of one GL function to `replacement` from now on, and returns the driver's function, or null where
/// calls are not counted.
void* redirect(const std::string& name, void* replacement);

} // namespace glCalls
