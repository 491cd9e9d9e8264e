find_package(CLI11 REQUIRED)
find_path(WEBP_INCLUDE_DIR webp/mux.h REQUIRED)
find_library(WEBP_LIBRARY NAMES webp libwebp REQUIRED)
find_library(WEBP_MUX_LIBRARY NAMES webpmux libwebpmux REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenGL REQUIRED OPTIONAL_COMPONENTS EGL)

# What the programs and the tests share. It is not installed.
add_library(particleToolSupport STATIC)
opl_add_source_folders(particleToolSupport support)
opl_enable_warnings(particleToolSupport)
file(RELATIVE_PATH data_from_programs /${CMAKE_INSTALL_BINDIR} /${DATA_DIR})
file(RELATIVE_PATH plugins_from_programs /${CMAKE_INSTALL_BINDIR} /${PLUGIN_DIR})
target_compile_definitions(particleToolSupport
    PRIVATE DATA_FROM_PROGRAMS="${data_from_programs}" PLUGINS_FROM_PROGRAMS="${plugins_from_programs}/.."
    PUBLIC PROJECT_VERSION="${PROJECT_VERSION}")
target_include_directories(particleToolSupport PUBLIC .)
target_include_directories(particleToolSupport SYSTEM PRIVATE ${WEBP_INCLUDE_DIR})
target_link_libraries(particleToolSupport
    PUBLIC osgParticleLessonImporters OpenGL::GL PRIVATE ${WEBP_MUX_LIBRARY} ${WEBP_LIBRARY})
if(TARGET OpenGL::EGL)
    opl_add_source_folders(particleToolSupport support/egl)
    target_compile_definitions(particleToolSupport PRIVATE HAS_EGL)
    target_link_libraries(particleToolSupport PUBLIC OpenGL::OpenGL PRIVATE OpenGL::EGL)
endif()

add_executable(particletool)
opl_add_source_folders(particletool particletool)
opl_install_program(particletool)
target_link_libraries(particletool PRIVATE particleToolSupport CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(makescenes EXCLUDE_FROM_ALL)
opl_add_source_folders(makescenes makescenes)
opl_enable_warnings(makescenes)
target_include_directories(makescenes PRIVATE .)
target_link_libraries(makescenes PRIVATE osgParticleLesson)

find_package(Threads REQUIRED)
add_executable(makesprites EXCLUDE_FROM_ALL)
opl_add_source_folders(makesprites makesprites)
opl_enable_warnings(makesprites)
target_include_directories(makesprites PRIVATE .)
target_include_directories(makesprites SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(makesprites PRIVATE ${OPENSCENEGRAPH_LIBRARIES} ${zstd_TARGET} Threads::Threads)
