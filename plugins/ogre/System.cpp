#include "ogre/System.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace osgParticleLesson::importers {

namespace {

constexpr std::size_t mostParts = 256;
constexpr std::size_t mostModules = 255;

Component componentOf(System& system, const Statement& block) {
    Component component{
        Fields(block, system.report), convertToLowerCase(block.value(0)), block.name(), {}, true, false};
    if (block.keyword == "emitter" && component.fields.find("name")) component.name = component.fields.text("name");
    component.id = system.uniqueName(!component.name.empty() ? component.name
                                     : block.values.empty()  ? block.keyword
                                                             : block.values[0]);
    component.isEnabled = component.fields.flag("enabled", true);
    return component;
}

void readPool(System& system, Component own) {
    if (system.pools.size() == mostParts)
        throw Refusal(own.fields.block().place, "there are too many techniques; allowed: " + std::to_string(mostParts));
    Pool& pool = system.pools.emplace_back(Pool{std::move(own), {}, {}, {}, {}, {}});
    Fields& fields = pool.own.fields;
    for (const auto& [keyword, list] :
         {std::pair("emitter", &pool.emitters), {"affector", &pool.affectors}, {"observer", &pool.observers}}) {
        for (const Statement* block : fields.all(keyword)) {
            if (list->size() == mostParts)
                throw Refusal(block->place,
                              "there are too many of " + cite(keyword) + "; allowed: " + std::to_string(mostParts));
            list->push_back(componentOf(system, *block));
        }
    }
    if (const Statement* renderer = fields.find("renderer"); renderer && renderer->isBlock)
        pool.rendererBlock.emplace(*renderer, system.report);
    if (system.dialect == Dialect::Universe) pool.position = fields.vector("position");
    fields.accept("cull_each spatial_hashing_cell_dimension spatial_hashing_cell_overlap spatial_hashtable_size "
                  "spatial_hashing_update_interval");
    fields.skip("extern behaviour camera_dependency");
}

/// Reads the system's own fields and its pools.
void readSystem(System& system, Fields& fields, Effect& effect) {
    const double interval = fields.number("iteration_interval", 0.0);
    if (interval > 0.0) system.step = std::clamp(interval, 0.001, 1.0);
    system.isLocal = fields.flag("local_space keep_local", false);
    system.scale = fields.vector("scale", system.scale);
    system.pace = fields.number("scale_velocity", 1.0);
    Settings settings{{"step", interval > 0.0 ? interval : system.step}};
    if (const std::vector<double> forward = fields.numbersOf(fields.find("fast_forward"), 1, 2); !forward.empty())
        settings["prewarm"] = forward[0];
    if (const std::string outOfRange = setWithinRange(effect, settings); !outOfRange.empty())
        fields.warn(nullptr, "is approximated: " + outOfRange);

    fields.accept("category tight_bounding_box main_camera_name smooth_lod lod_distances");

    for (const Statement* block : fields.all("technique")) {
        Component technique = componentOf(system, *block);
        if (technique.fields.number("lod_index", 0.0) == 0.0) readPool(system, std::move(technique));
        else technique.fields.abandon("is skipped, because only the nearest level of detail is imported");
    }
}

/// Returns the kind and the name of what an emitter emits. The kind is empty for visible particles.
std::pair<std::string, std::string> cargoOf(Component& emitter) {
    if (const std::string name = emitter.fields.text("emit_emitter"); !name.empty()) return {"emitter", name};
    const Statement* const emits = emitter.fields.find("emits");
    if (!emits || emits->value(0) == "visual_particle") return {};
    return {emits->value(0).substr(0, emits->value(0).find('_')), emits->value(1)};
}

/// Returns the emitters that move with an emitter's particles, each with its pool.
std::vector<std::pair<Pool*, Component*>> findCarried(System& system, Pool& pool, Component& emitter) {
    const auto [kind, name] = cargoOf(emitter);
    std::vector<std::pair<Pool*, Component*>> carried;
    if (const auto found = system.find(&Pool::emitters, name, pool); kind == "emitter" && found.first)
        carried.push_back(found);
    if (const auto found = system.find(&Pool::affectors, name, pool); kind == "affector" && found.first)
        found.second->isTemplate = true;
    for (Pool& other : system.pools)
        for (Component& each : other.emitters)
            if (kind == "technique" && other.own.name == name) carried.emplace_back(&other, &each);
    if (!kind.empty() && carried.empty())
        emitter.fields.warn(emitter.fields.find("emits emit_emitter"),
                            kind == "emitter" || kind == "technique"
                                ? "names " + cite(name) + ", which is not there"
                                : "is not supported for this kind, so its particles carry nothing");
    return carried;
}

/// Sets the capacities of a pool's streams. They cannot share a quota, so one that is too small is divided in
/// proportion to their demands.
void shareQuota(System& system, Pool& pool, const std::string& carries) {
    double quota = quotaOf(system, pool, carries);
    for (Stream& carrier : system.streams)
        if (carrier.carries == "technique" && cargoOf(carrier.source).second == pool.own.name)
            quota *= std::ceil(std::max(std::min(carrier.demand, quotaOf(system, carrier.pool, "technique")), 1.0));
    const auto shares = [&](const Stream& stream) { return &stream.pool == &pool && stream.carries == carries; };
    double demand = 0.0;
    int sharers = 0;
    for (const Stream& stream : system.streams) {
        demand += shares(stream) ? stream.demand : 0.0;
        sharers += shares(stream) && stream.demand > 0.0 ? 1 : 0;
    }
    for (Stream& stream : system.streams) {
        if (!shares(stream)) continue;
        const double share = demand > quota && stream.demand > 0.0 ? stream.demand / demand : 1.0;
        if (const std::string outOfRange = setWithinRange(
                *stream.config, {{"capacity", quota < 1.0 ? quota : std::max(std::round(quota * share), 1.0)}});
            !outOfRange.empty())
            pool.own.fields.warn(nullptr, "is approximated: " + outOfRange);
    }
    if (sharers > 1 && demand > quota)
        pool.own.fields.warn(nullptr, "has too small a quota for its emitters, so each gets a fixed share of it");
}

void addCargo(System& system, Stream& carrier) {
    for (const auto& [pool, emitter] : findCarried(system, carrier.pool, carrier.source)) {
        // An emitter that another emitter of the technique emits gets its births from that one instead.
        const auto carriesIt = [emitter = emitter](Component& other) {
            return cargoOf(other) == std::pair(std::string("emitter"), emitter->name);
        };
        if (carrier.carries == "technique" && std::any_of(pool->emitters.begin(), pool->emitters.end(), carriesIt))
            continue;
        const double demand =
            std::exchange(carrier.demand, std::min(carrier.demand, quotaOf(system, carrier.pool, carrier.carries)));
        addBirths(system, system.streamOf(*pool, *emitter, Stream::Origin::Carried), &carrier);
        carrier.demand = demand;
    }
}

/// Leaves out emitters into which nothing is born, and triggers whose targets have all been left out.
void dropWhatIsIdle(System& system, Effect& effect) {
    std::set<std::string> present;
    Effect::Emitters kept;
    for (const Stream& stream : system.streams) {
        EmitterConfig::Modules modules = stream.config->getModules();
        std::stable_sort(modules.begin(), modules.end(), [](const auto& left, const auto& right) {
            return left->getInfo()->stage < right->getInfo()->stage;
        });
        stream.config->setModules(modules);
        const auto spawns = [](const osg::ref_ptr<Module>& module) {
            return module->getInfo()->stage == ModuleInfo::Stage::Spawn;
        };
        const auto watches = [](const osg::ref_ptr<Module>& module) { return module->findProperty("of") != nullptr; };
        if (stream.origin == Stream::Origin::Own && std::none_of(modules.begin(), modules.end(), spawns) &&
            std::none_of(modules.begin(), modules.end(), watches))
            continue;
        kept.push_back(stream.config);
        present.insert(stream.config->getName());
        for (const osg::ref_ptr<Module>& module : modules) present.insert(module->getName());
    }
    for (const osg::ref_ptr<EmitterConfig>& emitter : kept) {
        for (const osg::ref_ptr<Module>& module : emitter->getModules()) {
            for (const char* field : {"target", "of"}) {
                std::istringstream names(module->get(field).text);
                std::string list;
                for (std::string name; std::getline(names, name, ',');)
                    if (present.count(name) > 0) list += (list.empty() ? "" : ",") + name;
                if (module->get(field).text.empty()) continue;
                if (list.empty()) module->set("enabled", false);
                module->set(field, list);
            }
        }
    }
    effect.setEmitters(kept);
}

double choosePreviewTime(const System& system) {
    double longest = 0.2;
    for (const Stream& stream : system.streams)
        longest = std::max(longest, meanOf(stream.life) * (stream.carries.empty() ? 0.6 : 0.95));
    return std::round(10.0 * std::min(longest, system.dialect == Dialect::Flat ? 30.0 : 4.0)) / 10.0;
}

} // namespace

double quotaOf(System& system, Pool& pool, const std::string& carries) {
    Fields& fields = pool.own.fields;
    if (carries.empty()) return fields.number("quota visual_particle_quota", system.isOgre() ? 10.0 : 500.0);
    if (carries == "emitter")
        return fields.number("emit_emitter_quota emitted_emitter_quota", system.isOgre() ? 3.0 : 50.0);
    return fields.number("emitted_" + carries + "_quota", 10.0);
}

std::string System::uniqueName(const std::string& wanted) {
    std::string stem = wanted.substr(0, 60);
    std::replace_if(
        stem.begin(), stem.end(), [](unsigned char each) { return each == ',' || each <= ' '; }, '_');
    std::string name = stem;
    for (int number = 2; !names.insert(name).second; ++number) name = stem + "_" + std::to_string(number);
    return name;
}

Module* System::add(Stream& stream, const Component& component, const std::string& type,
                    const Settings& settings) const {
    const osg::ref_ptr module = new Module(type);
    if (const std::string outOfRange = setWithinRange(*module, settings); !outOfRange.empty())
        component.fields.warn(nullptr, "is approximated: " + outOfRange);
    if (!stream.carries.empty() && module->getInfo()->stage == ModuleInfo::Stage::Render) return nullptr;
    if (stream.config->getModules().size() == mostModules)
        throw Refusal(component.fields.block().place,
                      "an emitter would need more than " + std::to_string(mostModules) + " modules");
    return stream.config->addModule(type, module->getValues());
}

Module* System::addSwitched(Stream& stream, const Component& component, const std::string& type,
                            const Settings& settings) const {
    Module* const module = add(stream, component, type, settings);
    if (module) module->setName(component.id);
    if (module) module->set("enabled", component.isEnabled);
    return module;
}

std::pair<Pool*, Component*> System::find(std::deque<Component> Pool::*kind, const std::string& name, Pool& nearest) {
    for (std::size_t index = 0; index <= pools.size() && !name.empty(); ++index) {
        Pool& pool = index == 0 ? nearest : pools[index - 1];
        for (Component& component : pool.*kind)
            if (component.name == name) return {&pool, &component};
    }
    return {};
}

Stream& System::streamOf(Pool& pool, Component& emitter, Stream::Origin origin) {
    for (Stream& stream : streams)
        if (&stream.source == &emitter && stream.origin == origin) return stream;
    if (streams.size() == mostParts)
        throw Refusal(emitter.fields.block().place,
                      "there are too many emitters; allowed: " + std::to_string(mostParts));
    Stream& stream = streams.emplace_back(Stream{pool, emitter, origin, new EmitterConfig, cargoOf(emitter).first});
    stream.config->setName(uniqueName(emitter.id + (stream.carries.empty() ? " particles" : " carriers")));
    const bool keepsLocal = emitter.fields.flag("keep_local", false) && origin != Stream::Origin::Carried;

    stream.config->set("space", pool.own.fields.flag("keep_local", false) || isLocal || keepsLocal ? "local" : "world");
    addStart(*this, stream);
    addRendererAndAffectors(*this, stream);
    return stream;
}

osg::ref_ptr<ParticleNode> translateSystem(const Statement& block, FileFinder& finder, Materials& materials,
                                           Report& report) {
    System system{report, finder, materials};
    Fields fields(block, report);
    const auto has = [&](const char* keywords) { return Fields(block, report).find(keywords) != nullptr; };
    system.dialect = has("technique")                                                               ? Dialect::Universe
                     : has("visual_particle_quota") || (block.keyword == "system" && !has("quota")) ? Dialect::Flat
                                                                                                    : Dialect::Ogre;
    const osg::ref_ptr effect = new Effect;
    effect->setName(block.joined());
    readSystem(system, fields, *effect);
    const double speed = fields.number("scale_time", 1.0);
    const double timeout = fields.number("fixed_timeout", 0.0);
    const bool sleeps = fields.number("nonvisible_update_timeout", 0.0) > 0.0;
    if (system.dialect == Dialect::Universe) fields.finish();
    else readPool(system, {fields, {}, {}, {}, true, false});

    for (Pool& pool : system.pools)
        for (Component& emitter : pool.emitters)
            for (const auto& [other, carried] : findCarried(system, pool, emitter)) carried->isTemplate = true;
    for (Pool& pool : system.pools)
        for (Component& emitter : pool.emitters) system.streamOf(pool, emitter, Stream::Origin::Own);
    for (std::size_t index = 0, own = system.streams.size(); index < own; ++index)
        addBirths(system, system.streams[index], nullptr);
    // The loop uses an index because its body may add streams.
    for (std::size_t index = 0; index < system.streams.size(); ++index) {
        Stream& stream = system.streams[index];
        if (stream.origin == Stream::Origin::Own && stream.source.isTemplate) continue;
        addCargo(system, stream);
        addParticleObservers(system, stream);
    }
    for (Pool& pool : system.pools) addPoolObservers(system, pool);
    if (timeout > 0.0 && !system.streams.empty())
        system.add(system.streams[0], system.pools[0].own, "OnTime", {{"seconds", timeout}, {"do", "end"}});

    for (Pool& pool : system.pools) {
        for (const char* carries : {"", "emitter", "technique", "affector", "system"})
            shareQuota(system, pool, carries);
        if (pool.emitters.empty()) {
            pool.own.fields.abandon("has no emitter, and so shows nothing");
            continue;
        }
        pool.own.fields.finish();
        if (pool.rendererBlock) pool.rendererBlock->finish();
        for (std::deque<Component>* list : {&pool.emitters, &pool.affectors, &pool.observers})
            for (Component& component : *list) component.fields.finish();
    }
    dropWhatIsIdle(system, *effect);
    dropVoidSettings(*effect);
    effect->set("previewTime", choosePreviewTime(system));
    for (const Diagnostic& diagnostic : effect->validate())
        if (diagnostic.severity == Diagnostic::Severity::Error) throw Refusal(block.place, diagnostic.message);

    osg::ref_ptr node = new ParticleNode(effect);
    node->setName(effect->getName());
    node->setSpeed(speed);
    node->setSleepsWhileUnseen(sleeps);
    return node;
}

} // namespace osgParticleLesson::importers
