# Settings that all of the project's targets share. Functions have a prefix, because a host's project sees them too.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES)
endif()
if(MSVC)
    add_compile_options(/utf-8 /bigobj)
elseif(MINGW)
    add_compile_options(-Wa,-mbig-obj)
endif()

# The build folder is laid out like an installation, so programs find their files in the same way in both.
if(WIN32)
    set(PLUGIN_DIR ${CMAKE_INSTALL_BINDIR}/osgPlugins-${OPENSCENEGRAPH_VERSION})
else()
    set(PLUGIN_DIR ${CMAKE_INSTALL_LIBDIR}/osgPlugins-${OPENSCENEGRAPH_VERSION})
endif()
set(DATA_DIR ${CMAKE_INSTALL_DATADIR}/osgParticleLesson)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})

# Lets a target installed in `folder` find the library wherever the installation is moved, and the OSG that it was built with.
function(opl_find_library_from target folder)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    file(RELATIVE_PATH to_library /${folder} /${CMAKE_INSTALL_LIBDIR})
    if(APPLE)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "@loader_path/${to_library}")
    else()
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
    endif()
endfunction()

function(opl_enable_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${OSGPARTICLELESSON_WERROR}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${OSGPARTICLELESSON_WERROR}>:-Werror>)
    endif()
endfunction()

# Adds the .cpp files of each folder. With CMAKE_UNITY_BUILD they are compiled as one unit, so names that are private
# to a file must differ among them.
function(opl_add_source_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    string(MAKE_C_IDENTIFIER "_${ARGV1}" unit)
    foreach(folder IN LISTS ARGN)
        get_filename_component(path ${folder} ABSOLUTE)
        file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP from${unit})
    endforeach()
endfunction()

# `entry` is a function whose file registers the library's readers with osgDB.
function(opl_add_public_library target entry)
    if(OSGPARTICLELESSON_STATIC)
        add_library(${target} STATIC)
        target_compile_definitions(${target} PUBLIC OSGPARTICLELESSON_STATIC)
        target_link_options(${target} INTERFACE
            "$<IF:$<CXX_COMPILER_ID:MSVC>,/INCLUDE:${entry},-Wl$<COMMA>-u$<COMMA>$<$<PLATFORM_ID:Darwin>:_>${entry}>")
    else()
        add_library(${target} SHARED)
        set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
        opl_find_library_from(${target} ${CMAKE_INSTALL_LIBDIR})
    endif()
    if(WIN32) # There a debug program cannot use a release library, so both must fit in one installation.
        set_target_properties(${target} PROPERTIES DEBUG_POSTFIX d)
    endif()
    install(TARGETS ${target} EXPORT osgParticleLessonTargets)
endfunction()

# For code whose speed no one waits for, and which is slow to compile.
function(opl_optimize_lightly target)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
endfunction()

function(opl_install_program target)
    opl_optimize_lightly(${target})
    opl_enable_warnings(${target})
    opl_find_library_from(${target} ${CMAKE_INSTALL_BINDIR})
    # The manifest has Windows give the program its arguments, and take its file names, as UTF-8.
    if(MSVC)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/Utf8.manifest)
    elseif(WIN32)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/Manifest.rc)
    endif()
    install(TARGETS ${target})
endfunction()
