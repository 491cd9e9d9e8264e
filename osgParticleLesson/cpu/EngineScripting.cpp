// The parts of Engine that serve the GPU back end.

#include "cpu/Engine.h"

namespace osgParticleLesson {

Script::Steps Engine::scriptOfSeek(std::shared_ptr<const Program> program, const Cue& cue,
                                   const osg::Matrixd& placement) {
    Engine engine(std::move(program), true);
    engine._seed = cue.seed;
    engine._values = cue.parameters;
    engine._colliders = cue.colliders;
    engine.setConditions(cue.conditions);
    engine._stopTime = cue.stopTime;
    engine.applyStop();
    engine.setPlacement(placement);
    engine.seek(cue.time);
    return engine._script->read(0, engine._script->markFrame()).value_or(Script::Steps());
}

void Engine::writeCue(Frame& frame, double lead) {
    Cue cue{_script,
            _script->markFrame(),
            std::vector<std::vector<Births>>(_emitters.size()),
            _time,
            seed(),
            _values,
            _colliders,
            _conditions,
            _stopTime};
    for (std::size_t index = 0; index < _emitters.size(); ++index) previewBirths(index, lead, cue.coming[index]);
    frame.cue = std::make_shared<const Cue>(std::move(cue));
}

std::size_t Engine::count() const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        const Emitter& emitter = _emitters[index];
        count += _script && !_hasAdopted
                     ? std::min<std::uint64_t>(emitter.census.most(), _program->emitters[index].capacity)
                     : emitter.pool.count();
    }
    return count;
}

void Engine::adopt(const std::vector<std::vector<const float*>>& particles, std::uint64_t born,
                   std::uint64_t collisions) {
    for (std::size_t index = 0; index < _emitters.size(); ++index) _emitters[index].pool.assign(particles[index]);
    _born = _bornBeforeReplay + born;
    _collisions = collisions;
    _hasAdopted = true;
}

void Engine::hear(std::vector<Hit> hits) {
    _collisions += hits.size();
    _hits = std::move(hits);
}

} // namespace osgParticleLesson
