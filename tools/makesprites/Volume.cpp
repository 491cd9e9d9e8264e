#include "makesprites/Volume.h"

#include "makesprites/Noise.h"

#include <array>

namespace sprites {
namespace {

constexpr int cellCount = width * width * width;
constexpr float cellWidth = 2.0F / width;
constexpr std::array<int, 3> strides{width, width* width, 1};

float placeOf(int index) { return (static_cast<float>(index % width) + 0.5F) * cellWidth - 1.0F; }

/// Samples the field on a grid, and fades it to nothing before the picture's edge.
std::vector<Matter> sample(const Field& field) {
    std::vector<Matter> cells(cellCount);
    for (int index = 0; index < cellCount; ++index) {
        const osg::Vec3f place(placeOf(index / strides[0]), placeOf(index / strides[1]), -placeOf(index));
        if (place.length2() >= 1.0F) continue;
        cells[index] = field(place);
        cells[index].extinction *= ease(0.99F, 0.88F, place.length());
    }
    return cells;
}

/// Applies two box filters of that radius along each axis.
std::vector<float> blurred(std::vector<float> values, int radius) {
    std::array<float, width + 1> sums{};
    for (int pass = 0; pass < 6; ++pass) {
        const int stride = strides.at(pass % 3);
        for (int line = 0; line < width * width; ++line) {
            const int first = line / stride * stride * width + line % stride;
            for (int step = 0; step < width; ++step) sums.at(step + 1) = sums.at(step) + values[first + step * stride];
            for (int step = 0; step < width; ++step)
                values[first + step * stride] =
                    (sums.at(std::min(step + radius + 1, width)) - sums.at(std::max(step - radius, 0))) /
                    static_cast<float>(2 * radius + 1);
        }
    }
    return values;
}

/// Marches a ray through the grid for each pixel, and averages `shade` over the matter that it sees. An empty pixel
/// gets `clear`.
Picture march(const std::vector<Matter>& cells, const osg::Vec3f& clear,
              const std::function<osg::Vec3f(int cell)>& shade) {
    constexpr float trace = 0.004F;
    Picture picture;
    for (int pixel = 0; pixel < width * width; ++pixel) {
        osg::Vec3f sum = clear * trace;
        float through = 1.0F;
        for (int cell = pixel * width; cell < (pixel + 1) * width && through > 0.002F; ++cell) {
            if (cells[cell].extinction <= 0.0F) continue;
            const float seen = through * -std::expm1(-cells[cell].extinction * cellWidth);
            sum += shade(cell) * seen;
            through -= seen;
        }
        picture.emplace_back(sum / (1.0F - through + trace), 1.0F - through);
    }
    return picture;
}

} // namespace

Picture drawLit(const Field& field) {
    const std::vector<Matter> cells = sample(field);
    std::vector<float> filled(cellCount);
    std::transform(cells.begin(), cells.end(), filled.begin(),
                   [](const Matter& each) { return -std::expm1(-0.15F * each.extinction); });
    const std::vector<float> fine = blurred(filled, 2);
    const std::vector<float> coarse = blurred(filled, 7);
    return march(cells, {0.5F, 0.5F, 1.0F}, [&](int cell) {
        osg::Vec3f open;
        for (int axis = 0; axis < 3; ++axis) {
            const int before = std::max(cell - strides.at(axis), 0);
            const int after = std::min(cell + strides.at(axis), cellCount - 1);
            open[axis] = fine[before] - fine[after] + 2.2F * (coarse[before] - coarse[after]);
        }
        open /= open.length() + 0.04F;
        return osg::Vec3f(0.5F + 0.5F * open.x(), 0.5F + 0.5F * open.y(),
                          1.0F - 0.5F * ease(0.15F, 0.75F, coarse[cell]));
    });
}

Picture drawGlowing(const Field& field) {
    const std::vector<Matter> cells = sample(field);
    return march(cells, {0.3F, 0.14F, 0.05F}, [&](int cell) {
        // As a black body cools, blue goes first and red last.
        const float coolness = 1.0F - std::clamp(cells[cell].heat, 0.0F, 1.0F);
        return osg::Vec3f(std::exp(-2.4F * coolness), std::exp(-3.3F * coolness), std::exp(-4.8F * coolness));
    });
}

} // namespace sprites
