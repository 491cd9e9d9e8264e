#include "model/Keys.h"

#include "base/Text.h"

#include <osgGA/GUIEventAdapter>

namespace osgParticleLesson {
namespace {

struct SpecialKey {
    std::string name;
    int symbol;
};

const std::vector<SpecialKey>& specialKeys() {
    using Key = osgGA::GUIEventAdapter;
    static const std::vector<SpecialKey> keys = [] {
        std::vector<SpecialKey> list{{"Space", Key::KEY_Space},    {"Tab", Key::KEY_Tab},
                                     {"Enter", Key::KEY_Return},   {"Backspace", Key::KEY_BackSpace},
                                     {"Left", Key::KEY_Left},      {"Right", Key::KEY_Right},
                                     {"Up", Key::KEY_Up},          {"Down", Key::KEY_Down},
                                     {"PageUp", Key::KEY_Page_Up}, {"PageDown", Key::KEY_Page_Down},
                                     {"Home", Key::KEY_Home},      {"End", Key::KEY_End},
                                     {"Insert", Key::KEY_Insert},  {"Delete", Key::KEY_Delete}};
        for (int number = 1; number <= 12; ++number)
            list.push_back({"F" + std::to_string(number), Key::KEY_F1 + number - 1});
        return list;
    }();
    return keys;
}

} // namespace

std::vector<std::string> specialKeyNames() { return namesOf(specialKeys()); }

int keySymbol(std::string_view name) {
    if (name.size() == 1) return name[0] > ' ' && name[0] <= '~' ? name[0] : 0;
    const int index = indexOfName(specialKeys(), name);
    return index < 0 ? 0 : specialKeys()[index].symbol;
}

} // namespace osgParticleLesson
