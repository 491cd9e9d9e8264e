// The checker of .osgt text, and the reader of our objects, which .osgb and .osgx files share.

#include "Exercise.h"

#include <osgParticleLesson/Files.h>

#include <filesystem>
#include <fstream>
#include <random>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const std::filesystem::path path =
        std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + ".osgt");
    std::ofstream(path, std::ios::binary).write(data, static_cast<std::streamsize>(size));
    const osgParticleLesson::LoadResult loaded = osgParticleLesson::loadFile(path.string());
    std::filesystem::remove(path);
    if (!loaded.object && loaded.diagnostics.empty()) std::abort();
    if (!hasErrors(loaded.diagnostics)) tests::exercise(loaded.object);
    return 0;
}
