#pragma once

#include "counters/GlCalls.h"

#include <functional>

namespace glCalls {

/// While it lives, the calls of one GL function go to `body`, which is also given the driver's. Only one of each
/// signature can live at a time.
template <typename Signature> class Spy;

template <typename Result, typename... Arguments> class Spy<Result(Arguments...)> {
public:
    using Real = Result (*)(Arguments...);

    Spy(std::string name, std::function<Result(Real, Arguments...)> body) : _name(std::move(name)) {
        current() = std::move(body);
        real() = reinterpret_cast<Real>(redirect(_name, reinterpret_cast<void*>(&call)));
    }

    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;
    ~Spy() { redirect(_name, reinterpret_cast<void*>(real())); }

private:
    static Result call(Arguments... arguments) { return current()(real(), arguments...); }

    static std::function<Result(Real, Arguments...)>& current() {
        static std::function<Result(Real, Arguments...)> body;
        return body;
    }

    static Real& real() {
        static Real function = nullptr;
        return function;
    }

    std::string _name;
};

} // namespace glCalls
