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

# Defines shaders::name as the text of each name.glsl in `folder`.
function(opl_embed_shaders folder output)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.glsl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        file(READ ${source} text)
        string(APPEND definitions "inline constexpr const char* ${name} = R\"glsl(${text})glsl\";\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#pragma once
namespace osgParticleLesson::shaders {
@definitions@}
]])
endfunction()
