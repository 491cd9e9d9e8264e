#include <osgParticleLesson/ParticleEventHandler.h>

#include "base/Text.h"
#include "model/Keys.h"

#include <osg/ApplicationUsage>

#include <algorithm>

namespace osgParticleLesson {
namespace {

using KeyEvent = osgGA::GUIEventAdapter;

/// The symbols that a key may be bound by, the better first. Without Num Lock a keypad key is a digit or an arrow.
std::pair<int, int> meaningsOf(int key) {
    constexpr int keypadBase = KeyEvent::KEY_KP_Space;
    if (key >= KeyEvent::KEY_KP_Home && key <= KeyEvent::KEY_KP_Begin) {
        const int index = key - KeyEvent::KEY_KP_Home;
        return {"748629315"[index], KeyEvent::KEY_Home + index};
    }
    if (key == KeyEvent::KEY_KP_Insert) return {'0', KeyEvent::KEY_Insert};
    if (key == KeyEvent::KEY_KP_Enter) key = KeyEvent::KEY_Return;
    if (key >= KeyEvent::KEY_KP_Multiply && key <= KeyEvent::KEY_KP_9) key -= keypadBase;
    return {key, key};
}

void applyBinding(const KeyBinding& binding, ParticleNode& node) {
    if (binding.operation == KeyBinding::Operation::Trigger) {
        node.trigger(binding.target);
        return;
    }
    const std::vector<Parameter> parameters = node.getEffect()->getAllParameters();
    const int index = indexOfName(parameters, binding.target);
    const std::optional<double> current = node.getParameter(binding.target);
    if (index < 0 || !current) return;
    const Parameter& declared = parameters[index];
    // Rounding keeps a hundred presses of 0.01 at exactly 1.
    double value = binding.operation == KeyBinding::Operation::Set
                       ? binding.amount
                       : std::round((*current + binding.amount) * 1e12) / 1e12;
    if (binding.operation == KeyBinding::Operation::Cycle && (value < declared.minimum || value > declared.maximum))
        value = value > declared.maximum ? declared.minimum : declared.maximum;
    node.setParameter(binding.target, value);
}

bool applyKey(int symbol, ParticleNode& node) {
    bool bound = false;
    for (const KeyBinding& binding : node.getEffect()->getKeyBindings()) {
        if (keySymbol(binding.key) != symbol) continue;
        applyBinding(binding, node);
        bound = true;
    }
    return bound;
}

} // namespace

ParticleEventHandler::ParticleEventHandler(ParticleNode* target) : _target(target) {}

ParticleEventHandler::~ParticleEventHandler() = default;

ParticleEventHandler::ParticleEventHandler(const ParticleEventHandler& other, const osg::CopyOp& copyop)
    : osg::Object(other, copyop), osg::Callback(other, copyop), osgGA::GUIEventHandler(other, copyop),
      _target(other._target) {}

bool ParticleEventHandler::handle(const KeyEvent& event, osgGA::GUIActionAdapter& actions, osg::Object* object,
                                  osg::NodeVisitor* /*visitor*/) {
    constexpr unsigned int shortcutKeys = KeyEvent::MODKEY_CTRL | KeyEvent::MODKEY_ALT;
    if (event.getEventType() != KeyEvent::KEYDOWN || (event.getModKeyMask() & shortcutKeys) != 0) return false;
    osg::ref_ptr<ParticleNode> node;
    if (!_target.lock(node)) node = dynamic_cast<ParticleNode*>(object);
    if (!node || !node->getEffect()) return false;

    if (_lastEvent != &event) _reached.clear();
    if (std::find(_reached.begin(), _reached.end(), node.get()) != _reached.end()) return false;
    // An event that nothing counts references to, such as one on the stack, must not be kept.
    _lastEvent = event.referenceCount() > 0 ? &event : nullptr;
    _reached.push_back(node.get());

    const auto [better, other] = meaningsOf(event.getKey());
    if (!applyKey(better, *node) && !applyKey(other, *node)) return false;
    actions.requestRedraw();
    return true;
}

void ParticleEventHandler::getUsage(osg::ApplicationUsage& usage) const {
    osg::ref_ptr<ParticleNode> node;
    if (!_target.lock(node) || !node->getEffect()) return;
    std::map<std::string, std::string> lines;
    for (const KeyBinding& binding : node->getEffect()->getKeyBindings()) {
        std::string& line = lines[binding.key];
        line += (line.empty() ? "" : ", ") + binding.target;
        if (binding.operation == KeyBinding::Operation::Trigger) continue;
        if (binding.operation == KeyBinding::Operation::Set) line += " = " + formatNumber(binding.amount);
        else if (binding.operation == KeyBinding::Operation::Cycle) line += ": next";
        else line += (binding.amount < 0.0 ? " " : " +") + formatNumber(binding.amount);
    }
    for (const auto& [key, line] : lines) usage.addKeyboardMouseBinding(key, line);
}

} // namespace osgParticleLesson
