#include "pictures/Hosted.h"

#include <osgDB/WriteFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Images);

/// Rows count from the bottom.
osg::ref_ptr<osg::Image> paintImage(int size, const std::function<osg::Vec4(int x, int y)>& colorAt,
                                    GLenum format = GL_RGBA) {
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(size, size, 1, format, GL_UNSIGNED_BYTE);
    for (int index = 0; index < size * size; ++index)
        image->setColor(colorAt(index % size, index / size), index % size, index / size);
    return image;
}

/// Red over blue, as the two blocks of a DXT1 file, whose top one comes first.
std::string compressedFlag() {
    std::vector<std::uint32_t> words{0x20534444, 124, 0x81007, 8, 4, 16, 0, 0};
    words.resize(19);
    words.insert(words.end(), {32, 4, 0x31545844, 0, 0, 0, 0, 0, 0x1000, 0, 0, 0, 0, 0xF800F800, 0, 0x001F001F, 0});
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

TEST_P(Images, StandUprightInEveryFormatAndWhenEmbedded) {
    const TemporaryFolder folder;
    const auto flag = [](int /*x*/, int y) { return y < 4 ? osg::Vec4(0, 0, 1, 1) : osg::Vec4(1, 0, 0, 1); };
    std::vector<std::string> paths{folder.write("dxt1.dds", compressedFlag())};
    for (const std::string extension : {"png", "dds", "bmp", "tga", "rgb", "tif", "ppm"})
        ASSERT_TRUE(
            osgDB::writeImageFile(*paintImage(8, flag, GL_RGB), paths.emplace_back(folder / ("flag." + extension))));
    Hosted host(nodeOf(still), GetParam());
    const osg::ref_ptr packing = new osgDB::Options("WriteImageHint=IncludeData");
    for (const std::string& path : paths) {
        const osg::ref_ptr<Effect> named = parseEmitter(still + "Size { width 8 }; texture \"" + path + "\"");
        ASSERT_EQ(toString(saveFile(*named, folder / "packed.osgt", packing)), "");
        for (const osg::ref_ptr<Effect>& effect : {named, loadEffect(folder / "packed.osgt")}) {
            host.node->setEffect(effect);
            const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
            EXPECT_EQ(pixelAt(*picture, 50, 80), osg::Vec3d(1, 0, 0)) << path;
            EXPECT_EQ(pixelAt(*picture, 50, 20), osg::Vec3d(0, 0, 1)) << path;
        }
    }
}

TEST_P(Images, ClearTexelsAndOtherCellsGiveNoColourAtAnySize) {
    const TemporaryFolder folder;
    // White in clear black, and one white cell among black ones.
    osgDB::writeImageFile(
        *paintImage(16,
                    [](int x, int y) { return osg::Vec4(1, 1, 1, 1) * (std::hypot(x - 8, y - 8) < 5 ? 1.0F : 0.0F); }),
        folder / "dot.png");
    osgDB::writeImageFile(*paintImage(30,
                                      [](int x, int y) {
                                          return x / 10 == 1 && y / 10 == 1 ? osg::Vec4(1, 1, 1, 1)
                                                                            : osg::Vec4(0, 0, 0, 1);
                                      }),
                          folder / "cells.png");
    Hosted host(nodeOf(still), GetParam());
    for (const std::string& fields :
         {"texture \"" + folder / "dot.png\"",
          "texture \"" + folder / "cells.png\"; Flipbook { columns 3; rows 3; first 4; count 1 }"}) {
        for (const std::string width : {"0.15", "0.4", "1", "9"}) {
            host.node->setEffect(parseEmitter(still + fields + "; Size { width " + width + " }"));
            host.viewer().getCamera()->setClearColor({0, 0, 0, 1});
            EXPECT_GT(Light(*host.capture(0.0)).litPixels, 0);
            host.viewer().getCamera()->setClearColor({1, 1, 1, 1});
            EXPECT_LE(
                largestDifference(*host.capture(0.0), *paintImage(100, [](int, int) { return osg::Vec4(1, 1, 1, 1); })),
                1)
                << fields << width;
        }
    }
}

} // namespace
} // namespace tests
