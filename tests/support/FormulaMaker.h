#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace tests {

/// Makes random formulas over some names, with awkward numbers in them.
class FormulaMaker {
public:
    FormulaMaker(std::uint32_t seed, std::vector<std::string> names) : _random(seed), _names(std::move(names)) {}

    std::string make(int depth) {
        if (depth == 0 || _random() % 8 == 0)
            return _random() % 3 > 0 ? anyOf(_names) : anyOf({"0", "1", "-1", "0.5", "3", "-7.25", "1e9", "1e-12"});
        std::string form = anyOf({"(@+@)",
                                  "(@-@)",
                                  "(@*@)",
                                  "(@/@)",
                                  "(@^@)",
                                  "(-@)",
                                  "(@<@)",
                                  "(@==@)",
                                  "(@&&@)",
                                  "if(@ @ @)",
                                  "min(@ @)",
                                  "clamp(@ @ @)",
                                  "mix(@ @ @)",
                                  "smoothstep(@ @ @)",
                                  "abs(@)",
                                  "sign(@)",
                                  "floor(@)",
                                  "fract(@)",
                                  "mod(@ @)",
                                  "sqrt(@)",
                                  "exp(@)",
                                  "log(@)",
                                  "length(@ @)",
                                  "sin(@)",
                                  "tan(@)",
                                  "acos(@)",
                                  "atan2(@ @)",
                                  "noise(@)",
                                  "noise(@ @ @)",
                                  "curve(1*@ -1: 2  0: @  3: -1)",
                                  "curve(1*@ smooth 0: 0  1: @  1: 2  4: 3)"});
        for (std::size_t place = form.find('@'); place != std::string::npos; place = form.find('@', place))
            form.replace(place, 1, make(depth - 1));
        return form;
    }

private:
    std::string anyOf(const std::vector<std::string>& all) { return all[_random() % all.size()]; }

    std::mt19937 _random;
    std::vector<std::string> _names;
};

} // namespace tests
