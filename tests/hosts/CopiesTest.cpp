#include "pictures/Hosted.h"

#include <osgDB/ReadFile>

namespace tests {
namespace {

struct Placing {
    osg::Vec3d position;
    std::string name{};
};

/// The seed and the hash of each copy, after half a second.
std::vector<std::pair<std::uint32_t, std::uint64_t>> play(const std::function<osg::ref_ptr<osg::Node>()>& make,
                                                          const std::vector<Placing>& places) {
    const osg::ref_ptr root = new osg::Group;
    for (const Placing& place : places) {
        const osg::ref_ptr transform = new osg::MatrixTransform(osg::Matrixd::translate(place.position));
        transform->setName(place.name);
        transform->addChild(make());
        root->addChild(transform);
    }
    FlatView view(root);
    for (const double time : {0.0, 0.5}) view.viewer().frame(time);
    std::vector<std::pair<std::uint32_t, std::uint64_t>> results;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*root))
        results.emplace_back(node->getSimulation().getSeed(), node->getSimulation().getHash());
    return results;
}

const std::string sparks = "Rate { perSecond 50 }; RadialVelocity { }";

TEST(Copies, DifferByPlaceAndNameAndAgreeWhateverElseIsInTheScene) {
    const auto make = [] { return nodeOf(sparks, "seedFromPlace true"); };
    const std::vector<Placing> places{{{}},         {{1, 0, 0}},   {{0, 1, 0}},   {{1.01, 0, 0}},
                                      {{}, "left"}, {{}, "right"}, {onTheEquator}};
    const auto all = play(make, places);
    std::set<std::uint64_t> hashes;
    for (std::size_t index = 0; index < places.size(); ++index) {
        EXPECT_EQ(play(make, {places[index]}).at(0), all[index]);
        hashes.insert(all[index].second);
        Simulation alone(make()->getEffect());
        alone.setSeed(all[index].first);
        alone.advanceTo(0.5);
        EXPECT_EQ(alone.getHash(), all[index].second);
    }
    EXPECT_EQ(hashes.size(), places.size());
    EXPECT_EQ(all[0].first, 0U);
}

TEST(Copies, StayAlikeUnlessTheEffectAsksAndTheyHaveNoSeedOfTheirOwn) {
    const std::vector<Placing> places{{{1, 0, 0}}, {{2, 0, 0}, "other"}};
    const auto plain = play([] { return nodeOf(sparks); }, places);
    EXPECT_EQ(plain[0], plain[1]);
    const auto seeded = play(
        [] {
            osg::ref_ptr<ParticleNode> node = nodeOf(sparks, "seedFromPlace true");
            node->setSeed(7);
            return node;
        },
        places);
    EXPECT_EQ(seeded[0], seeded[1]);
    EXPECT_EQ(seeded[0].first, 7U);
}

TEST(Copies, OfEveryPresetDiffer) {
    for (const std::string name :
         {"fire", "smoke", "explosion", "sparks", "fireworks", "contrail", "exhaust", "dust", "rain", "snowfall"}) {
        const auto copies =
            play([&] { return osgDB::readRefNodeFile(dataPath("effects/" + name + ".osgt")); }, {{{}}, {{0, 0, 900}}});
        EXPECT_EQ(copies[0].first, 0U) << name;
        EXPECT_NE(copies[1].first, 0U) << name;
    }
}

TEST(Copies, ADerivedSeedIsNotSaved) {
    const TemporaryFolder folder;
    Hosted host(nodeOf(sparks, "seedFromPlace true"), Backend::Cpu);
    host.moveTo({1, 2, 3});
    host.viewer().frame(0.0);
    ASSERT_EQ(toString(saveFile(*host.node, folder / "node.osgt")), "");
    EXPECT_THAT(readText(folder / "node.osgt"), testing::Not(HasSubstr("seed ")));
    EXPECT_TRUE(osgDB::readRefFile<ParticleNode>(folder / "node.osgt")->getEffect()->get("seedFromPlace").toFlag());
}

} // namespace
} // namespace tests
