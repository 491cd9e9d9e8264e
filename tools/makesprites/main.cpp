// Computes the built-in sprites. Those that billow and burn come from densities in three dimensions.
//   makesprites FOLDER [NAME]

#include "makesprites/Flat.h"
#include "makesprites/Noise.h"
#include "makesprites/Sheet.h"
#include "makesprites/Water.h"

#include <osg/Math>

#include <future>
#include <iostream>

namespace sprites {
namespace {

/// A cluster of spheres that circle the origin. depthAt() gives how far inside the cluster a point is.
class Balls {
public:
    Balls(std::uint32_t seed, float phase) {
        for (std::uint32_t index = 0; index < 9; ++index) {
            const std::uint32_t key = 100 * seed + 4 * index;
            const float angle = 2.0F * osg::PIf * (phase + chance(key));
            osg::Vec3f direction =
                scatter(key + 1) + (scatter(key + 2) * std::cos(angle) + scatter(key + 3) * std::sin(angle)) * 0.6F;
            direction.normalize();
            _balls.emplace_back(direction * 0.43F, 0.27F + 0.07F * std::sin(angle + static_cast<float>(index)));
        }
    }

    float depthAt(const osg::Vec3f& place) const {
        float depth = 0.46F - place.length();
        for (const auto& [center, radius] : _balls) depth = std::max(depth, radius - (place - center).length());
        return depth;
    }

private:
    std::vector<std::pair<osg::Vec3f, float>> _balls;
};

/// Thick smoke, like a cauliflower.
Picture billow(float phase) {
    return drawLit([balls = Balls(1, phase), noise = Noise(1, phase)](const osg::Vec3f& place) -> Matter {
        if (balls.depthAt(place) < -0.3F) return {};
        const osg::Vec3f bent = place + noise.swirl(place * 3.0F) * 0.045F + noise.swirl(place * 9.0F) * 0.015F;
        const float depth = balls.depthAt(bent) + 0.04F + 0.13F * noise.lumps(bent * 3.6F) +
                            0.055F * noise.lumps(bent * 8.3F) + 0.022F * noise.lumps(bent * 17.0F);
        return {8.0F * ease(-0.01F, 0.11F, depth) +
                0.7F * ease(-0.16F, 0.02F, depth + 0.06F * noise.swirl(bent * 6.0F).x())};
    });
}

/// Thin smoke, which eddies have drawn out into sheets.
Picture wisp(float phase) {
    return drawLit([noise = Noise(2, phase)](const osg::Vec3f& place) -> Matter {
        osg::Vec3f bent = place + noise.swirl(place * 1.7F) * 0.22F;
        bent += noise.swirl(bent * 4.1F) * 0.1F;
        bent += noise.swirl(bent * 9.7F) * 0.03F;
        const float body = ease(0.85F, 0.25F, 0.5F * (bent.length() + place.length()));
        return {body * (0.25F + 4.5F * ease(0.2F, 1.0F,
                                            noise.swirl(bent * 2.6F + osg::Vec3f(3, 1, 5)).y() +
                                                0.25F * noise.swirl(bent * 8.0F).z()))};
    });
}

/// A ball of burning fuel, which shines through the cracks in its soot.
Picture blaze(float phase) {
    return drawGlowing([balls = Balls(3, phase), noise = Noise(3, phase)](const osg::Vec3f& place) -> Matter {
        if (balls.depthAt(place) < -0.3F) return {};
        const osg::Vec3f bent = place + noise.swirl(place * 3.0F) * 0.07F + noise.swirl(place * 8.0F) * 0.035F;
        const float lumps =
            0.15F * noise.lumps(bent * 3.2F) + 0.06F * noise.lumps(bent * 7.9F) + 0.02F * noise.lumps(bent * 16.0F);
        const float depth = balls.depthAt(bent) + 0.05F + lumps;
        return {10.0F * ease(-0.04F, 0.1F, depth), 0.5F + 2.0F * depth - 1.5F * lumps +
                                                       0.26F * noise.swirl(bent * 2.7F).x() +
                                                       0.1F * noise.swirl(bent * 11.0F).y()};
    });
}

/// A piece of flame. Fuel burns only in the thin sheet where it meets air, which rising eddies fold and tear.
Picture flamelet(float phase) {
    return drawGlowing([phase, noise = Noise(4, phase)](const osg::Vec3f& place) -> Matter {
        const float height = 0.5F * (place.y() + 1.0F);
        const auto eddies = [&](float across, float along, float laps) {
            return noise.swirl(
                {place.x() * across, place.y() * along - laps * Noise::period * phase, place.z() * across});
        };
        const osg::Vec3f bent = place + (eddies(2.3F, 2.2F, 1.0F) * 0.24F + eddies(5.5F, 3.4F, 1.0F) * 0.11F +
                                         eddies(12.0F, 6.5F, 2.0F) * 0.035F) *
                                            (0.35F + height);
        const float radius = 0.5F * std::sqrt(ease(-0.95F, -0.3F, bent.y())) * (1.0F - ease(-0.6F, 1.05F, bent.y()));
        const float depth = radius - std::hypot(bent.x(), bent.z()) - 0.02F;
        const float sheet = std::exp(-osg::square(depth / 0.035F));
        return {(6.5F * sheet + 0.6F * ease(0.0F, 0.05F, depth)) * ease(0.05F, 0.35F, height),
                1.0F - 0.42F * height + 0.9F * std::min(depth, 0.1F) + 0.12F * eddies(4.0F, 3.0F, 1.0F).x()};
    });
}

/// Drops or grit in ragged clumps, with mist between them.
Picture spray(float phase) {
    return drawLit([noise =
                        Noise(5 + static_cast<std::uint32_t>(8.0F * phase), 0.0F)](const osg::Vec3f& place) -> Matter {
        const osg::Vec3f bent = place + noise.swirl(place * 2.3F) * 0.25F + noise.swirl(place * 5.7F) * 0.08F;
        const float body = ease(0.9F, 0.15F, bent.length()) * ease(-0.4F, 0.9F, noise.swirl(bent * 3.1F).x());
        return {body * 1.1F +
                30.0F * ease(0.0F, 0.07F,
                             noise.lumps(bent * 14.0F + noise.swirl(place * 3.3F)) - 0.46F + 0.17F * std::sqrt(body))};
    });
}

/// Soil that an impact throws up in spikes, which fan out from the bottom of the picture.
Picture ejecta(float phase) {
    return drawLit(
        [noise = Noise(20 + static_cast<std::uint32_t>(8.0F * phase), 0.0F)](const osg::Vec3f& place) -> Matter {
            const float height = place.y() + 1.15F;
            const osg::Vec3f bent = place + noise.swirl(place * 5.0F) * 0.05F + noise.swirl(place * 13.0F) * 0.025F;
            const osg::Vec3f ray(bent.x() / height, 0.0F, bent.z() / height);
            const float reach = 1.75F - 2.2F * ray.length() + 1.3F * noise.lumps(ray * 9.0F + osg::Vec3f(0, 0.5F, 0));
            const float grit =
                noise.lumps(bent * 19.0F) + 0.7F * noise.lumps({bent.x() * 9.0F, bent.y() * 7.0F, bent.z() * 9.0F});
            const float body =
                ease(0.1F, -0.7F, height - reach) * ease(0.42F, 0.15F, ray.length()) * ease(0.15F, 0.7F, height);
            return {2.5F * body +
                    26.0F * ease(0.0F, 0.2F, grit - 0.72F + 0.8F * std::sqrt(body)) * ease(0.0F, 0.03F, body)};
        });
}

std::vector<Sheet> allSheets() {
    const auto looped = [](const char* name, int cells, Picture (*draw)(float phase)) {
        return Sheet{name, cells, [=](int cell) { return draw(static_cast<float>(cell) / static_cast<float>(cells)); }};
    };
    std::vector<Sheet> sheets{looped("billow", 32, billow),     looped("wisp", 32, wisp),  looped("blaze", 32, blaze),
                              looped("flamelet", 32, flamelet), looped("spray", 8, spray), looped("ejecta", 8, ejecta),
                              looped("sheet", 8, waterSheet),   looped("drops", 8, drops)};
    const auto addFlat = [&](int cells, std::initializer_list<const char*> names) {
        for (const char* const name : names)
            sheets.push_back({name, cells, [=](int cell) { return paintFlat(name, cell); }});
    };
    addFlat(1, {"glow", "disc", "star", "circle", "square", "flake", "tile", "streak", "ring", "band", "spark", "crest",
                "comet"});
    addFlat(4, {"fireball", "clump", "foam", "scorch", "crater", "rays", "fibres"});
    addFlat(8, {"smoke"});
    addFlat(16, {"flame"});
    return sheets;
}

} // namespace
} // namespace sprites

int main(int argc, char** argv) {
    using namespace sprites;
    std::vector<std::future<bool>> results;
    for (const Sheet& sheet : allSheets())
        if (argc == 2 || (argc == 3 && sheet.name == argv[2]))
            results.push_back(std::async(std::launch::async, writeSheet, sheet, std::string(argv[1])));
    if (results.empty()) std::cerr << "usage: makesprites FOLDER [NAME]\n";
    return !results.empty() &&
                   std::all_of(results.begin(), results.end(), [](std::future<bool>& each) { return each.get(); })
               ? 0
               : 1;
}
