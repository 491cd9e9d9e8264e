find_package(FastFloat REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/encodedstream.h REQUIRED)

opl_add_public_library(osgParticleLessonImporters osgdb_particle)
add_library(osgParticleLesson::Importers ALIAS osgParticleLessonImporters)
opl_add_source_folders(osgParticleLessonImporters common script ogre osgparticle)
set_target_properties(osgParticleLessonImporters PROPERTIES EXPORT_NAME Importers)
target_compile_definitions(osgParticleLessonImporters PRIVATE OSGPARTICLELESSON_IMPORTERS_LIBRARY)
target_include_directories(osgParticleLessonImporters PRIVATE .)
target_include_directories(osgParticleLessonImporters SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_link_libraries(osgParticleLessonImporters PUBLIC osgParticleLesson PRIVATE ${OSGPARTICLE_LIBRARIES} $<BUILD_INTERFACE:FastFloat::fast_float>)
opl_enable_warnings(osgParticleLessonImporters)
opl_optimize_lightly(osgParticleLessonImporters)

if(OSGPARTICLELESSON_STATIC)
    return()
endif()

# osgDB asks for a plugin by a name that depends on the compiler, and on how OpenSceneGraph itself was built.
if(MINGW)
    set(plugin_prefix mingw_)
elseif(CYGWIN)
    set(plugin_prefix cygwin_)
endif()
if(WIN32 OR OSG_LIBRARY_DEBUG)
    set(debug_postfix d)
endif()
set(OSGPARTICLELESSON_PLUGIN_POSTFIX "$<$<CONFIG:Debug>:${debug_postfix}>"
    CACHE STRING "What the names of OpenSceneGraph's own plugins end in, such as d, rd or s")

function(opl_add_plugin name source library)
    add_library(${name} MODULE ${source})
    set_target_properties(${name} PROPERTIES
        PREFIX "${plugin_prefix}" OUTPUT_NAME "${name}${OSGPARTICLELESSON_PLUGIN_POSTFIX}" DEBUG_POSTFIX ""
        LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${PLUGIN_DIR}>)
    target_link_libraries(${name} PRIVATE ${library})
    opl_enable_warnings(${name})
    opl_find_library_from(${name} ${PLUGIN_DIR})
    install(TARGETS ${name} DESTINATION ${PLUGIN_DIR})
endfunction()

opl_add_plugin(osgdb_osgparticlelesson EntryPoint.cpp osgParticleLesson)
opl_add_plugin(osgdb_particle ScriptEntryPoint.cpp osgParticleLessonImporters)
opl_add_plugin(osgdb_pu ScriptEntryPoint.cpp osgParticleLessonImporters)
