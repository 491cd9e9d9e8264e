#include "makesprites/Water.h"

#include "makesprites/Noise.h"

#include <osg/Vec2f>

namespace sprites {
namespace {

/// Averages four samples of `alphaAt` for each pixel. Water has little relief, since light goes through it.
Picture drawWater(const std::function<float(float x, float y)>& alphaAt) {
    Picture picture;
    for (int row = 0; row < width; ++row)
        for (int column = 0; column < width; ++column) {
            const auto placeOf = [](int pixel, int half) {
                return (static_cast<float>(2 * pixel + half) + 0.5F) / width - 1.0F;
            };
            float alpha = 0.0F;
            for (int sample = 0; sample < 4; ++sample)
                alpha += std::min(alphaAt(placeOf(column, sample % 2), placeOf(row, sample / 2)), 1.0F) / 4.0F;
            picture.emplace_back(0.5F + 0.45F * placeOf(column, 0), 0.62F, 0.75F + 0.25F * alpha, alpha);
        }
    return picture;
}

/// Drops round `center`, whose sizes follow a power law.
class Drops {
public:
    Drops(std::uint32_t seed, std::uint32_t count, const osg::Vec2f& center, const osg::Vec2f& spread) {
        for (std::uint32_t index = 0; index < count; ++index) {
            const std::uint32_t key = 8 * (1000 * seed + index);
            const osg::Vec3f offset = (scatter(key) + scatter(key + 1)) * 0.5F;
            _drops.emplace_back(center.x() + offset.x() * spread.x(), center.y() + offset.y() * spread.y(),
                                0.005F + 0.012F * std::pow(chance(3 * key + 7), 8.0F));
        }
    }

    float alphaAt(float x, float y) const {
        float alpha = 0.0F;
        for (const osg::Vec3f& drop : _drops)
            alpha += ease(1.3F, 0.3F,
                          (osg::square(x - drop.x()) + osg::square(0.35F * (y - drop.y()))) / osg::square(drop.z()));
        return alpha;
    }

private:
    std::vector<osg::Vec3f> _drops; ///< X, Y and the radius.
};

} // namespace

Picture waterSheet(float phase) {
    const auto seed = 40 + static_cast<std::uint32_t>(8.0F * phase);
    return drawWater(
        [noise = Noise(seed, 0.0F), spray = Drops(seed, 330, {0.0F, 0.3F}, {0.8F, 0.65F})](float x, float y) {
            const float ray = (x + 0.035F * noise.swirl({4.0F * x, 3.0F * y, 2.5F}).x()) / (y + 1.9F);
            const float fingers =
                noise.swirl({23.0F * ray, 0.5F * y, 0.5F}).x() + 0.6F * noise.swirl({61.0F * ray, 1.5F * y, 4.5F}).y();
            const float body = ease(0.36F, 0.1F, std::abs(ray)) * ease(-1.0F, -0.35F, y) *
                               ease(0.75F, -0.3F, y - 0.22F * fingers + 5.0F * ray * ray);
            const float holes =
                noise.lumps({30.0F * ray, 4.0F * y, 1.5F}) + 0.5F * noise.lumps({70.0F * ray, 11.0F * y, 3.5F});
            const float film =
                ease(0.0F, 0.45F, 1.15F * body - 0.2F - 0.7F * holes + 0.15F * fingers) * ease(0.0F, 0.12F, body);
            return film * (0.62F + 0.25F * fingers - 0.3F * holes) + 0.14F * body + 0.7F * spray.alphaAt(x, y);
        });
}

Picture drops(float phase) {
    return drawWater(
        [spray = Drops(60 + static_cast<std::uint32_t>(8.0F * phase), 900, {}, {0.92F, 0.92F})](float x, float y) {
            return 0.7F * spray.alphaAt(x, y) + 0.16F * osg::square(std::max(1.0F - 1.1F * (x * x + y * y), 0.0F));
        });
}

} // namespace sprites
