# Sources that the build writes.

# Defines describeBuiltInModules(), which calls the describe function of each file in `folder`.
function(opl_generate_module_list folder output)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        string(APPEND declarations "ModuleType describe${name}();\n")
        string(APPEND calls "modules::describe${name}(),\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "model/Registry.h"
namespace osgParticleLesson {
namespace modules {
@declarations@}
std::vector<ModuleType> describeBuiltInModules() { return {
@calls@}; }
}
]])
endfunction()

# Defines `space`::name as the text of each of the other arguments, which are files that have that name and an extension.
function(opl_embed_texts space output)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(source IN LISTS ARGN)
        get_filename_component(name ${source} NAME_WE)
        file(READ ${source} text)
        string(APPEND definitions "inline constexpr const char* ${name} = R\"text(${text})text\";\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#pragma once
namespace osgParticleLesson::@space@ {
@definitions@}
]])
endfunction()

# Defines shaders::name as the text of each name.glsl in or below `folder`.
function(opl_embed_shaders folder output)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.glsl)
    opl_embed_texts(shaders ${output} ${sources})
endfunction()

# Defines findSpriteSheet(), which gives the bytes of name.png in `folder`.
function(opl_embed_sheets folder output)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.zst)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        file(READ ${source} bytes HEX)
        file(SIZE ${source} size)
        # Words compile many times faster than bytes. The last is padded, and all our platforms are little-endian.
        string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1,\n" words "${bytes}00000000000000")
        string(REGEX REPLACE "\n[0-9a-f]+$" "\n" words "${words}")
        string(APPEND cases "if (name == \"${name}\") {\nstatic const unsigned long long words[]{\n${words}};\n"
            "return {reinterpret_cast<const char*>(words), ${size}};\n}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <string_view>
namespace osgParticleLesson {
std::string_view findSpriteSheet(std::string_view name) {
@cases@return {};
}
}
]])
endfunction()
