# Run with `cmake -P`. Fails if a library folder includes a later one, if one back end includes the other,
# if a public header includes anything private, or if a plugin, tool or example includes more of the library than its
# public headers and, but for an example, internal/.
cmake_minimum_required(VERSION 3.21)

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(later base formula model kernel wind modules collision sim cpu gl gpu light sight settings host textures marks render world scene io)
list(JOIN later "|" any_folder)

function(forbid pattern)
    foreach(file IN LISTS ARGN)
        file(STRINGS ${file} lines REGEX "^#include [<\"](${pattern})")
        foreach(line IN LISTS lines)
            message(SEND_ERROR "${file} may not have ${line}")
        endforeach()
    endforeach()
endfunction()

while(later)
    list(POP_FRONT later folder)
    list(JOIN later "|" later_folders)
    file(GLOB_RECURSE files ${root}/osgParticleLesson/${folder}/*.h ${root}/osgParticleLesson/${folder}/*.cpp)
    forbid("(osgParticleLesson/)?(${later_folders})/|\\.\\./|Q[A-Zt]" ${files})
endwhile()

# The order above keeps gpu/ out of cpu/, and this keeps cpu/ out of gpu/ and of what it includes.
file(GLOB_RECURSE files ${root}/osgParticleLesson/gl/* ${root}/osgParticleLesson/gpu/*)
forbid("(osgParticleLesson/)?cpu/" ${files})

# Light and lines of sight need no GL context.
file(GLOB files ${root}/osgParticleLesson/light/* ${root}/osgParticleLesson/sight/*)
forbid("(osgParticleLesson/)?(gl|gpu)/" ${files})

file(GLOB files ${root}/osgParticleLesson/*.h ${root}/osgParticleLesson/internal/*.h)
forbid("(osgParticleLesson/)?(${any_folder})/|hwy/|oneapi/|tbb/|embree|Q[A-Zt]" ${files})

# internal/ is not installed, so only the library, its plugins and its tools can have it.
file(GLOB files ${root}/osgParticleLesson/*.h ${root}/examples/*/*.h ${root}/examples/*/*.cpp)
forbid("(osgParticleLesson/)?internal/" ${files})

file(GLOB_RECURSE files ${root}/plugins/* ${root}/tools/* ${root}/examples/*)
list(FILTER files INCLUDE REGEX "\\.(h|cpp)$")
forbid("(osgParticleLesson/)?(${any_folder})/|\\.\\./" ${files})
