# Run with `cmake -P`. Fails if a library folder includes a later one, if one back end includes the other,
# if a public header includes anything private, or if a plugin, tool or example includes more of the library than its public headers.
cmake_minimum_required(VERSION 3.21)

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(later model kernel modules collision sim cpu gl gpu render scene io)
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
    file(GLOB files ${root}/osgParticleLesson/${folder}/*)
    forbid("(osgParticleLesson/)?(${later_folders})/|\\.\\./|Q[A-Zt]" ${files})
endwhile()

# The order above keeps gpu/ out of cpu/, and this keeps cpu/ out of gpu/ and of what it includes.
file(GLOB files ${root}/osgParticleLesson/gl/* ${root}/osgParticleLesson/gpu/*)
forbid("(osgParticleLesson/)?cpu/" ${files})

file(GLOB files ${root}/osgParticleLesson/*.h ${root}/osgParticleLesson/experimental/*.h)
forbid("(osgParticleLesson/)?(${any_folder})/|hwy/|oneapi/|tbb/|embree|Q[A-Zt]" ${files})

file(GLOB_RECURSE files ${root}/plugins/* ${root}/tools/* ${root}/examples/*)
list(FILTER files INCLUDE REGEX "\\.(h|cpp)$")
forbid("(osgParticleLesson/)?(${any_folder})/|\\.\\./" ${files})
