#include <osgParticleLesson/internal/ReplaceFile.h>

#include <osgParticleLesson/internal/Paths.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace osgParticleLesson::internal {

std::string replaceFile(const std::string& path, std::string_view bytes) {
    namespace fs = std::filesystem;
    std::error_code error;
    fs::path target = fs::weakly_canonical(toPath(path), error); // A link keeps pointing at the saved file.
    if (error) target = toPath(path);
    const fs::file_status old = fs::status(target, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) return "cannot write it: it is not a plain file";

    // A rename needs only the folder's permission, and root may open any file, so both are asked.
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(old) && ((old.permissions() & writable) == fs::perms::none || !std::ofstream(target, std::ios::app)))
        return "cannot write it: it is read-only";

    const fs::path temporary = target.parent_path() / (".saving-" + std::to_string(std::random_device()()));
    std::ofstream file(temporary, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    error = file ? std::error_code() : std::error_code(errno, std::generic_category());
    std::error_code ignored;
    if (file && fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    if (file) fs::rename(temporary, target, error);
    if (file && !error) return {};
    fs::remove(temporary, ignored);
    return "cannot write it: " + error.message();
}

} // namespace osgParticleLesson::internal
