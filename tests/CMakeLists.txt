find_package(GTest QUIET)
if(NOT TARGET GTest::gmock)
    message(WARNING "The tests are left out, because they need GoogleTest and GoogleMock")
    return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(testSupport STATIC)
opl_add_source_folders(testSupport support)
target_include_directories(testSupport PUBLIC . ${PROJECT_SOURCE_DIR})
target_include_directories(testSupport SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_compile_definitions(testSupport
    PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(testSupport PUBLIC GTest::gmock)
if(WIN32) # There it is linked with the library's objects, and must not import their functions.
    target_compile_definitions(testSupport PRIVATE OSGPARTICLELESSON_STATIC)
endif()

function(add_test_executable target)
    add_executable(${target})
    opl_add_source_folders(${target} ${ARGN})
    # Compiling the tests takes longer than running them.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    target_link_libraries(${target} PRIVATE testSupport GTest::gtest_main)
endfunction()

# These two need no display, and run on every platform.
add_test_executable(unitTests unit property)
add_test_executable(threadTests threads)
foreach(target unitTests threadTests)
    target_link_libraries(${target} PRIVATE osgParticleLessonObjects)
    add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
    set_tests_properties(${target} PROPERTIES TIMEOUT 3600)
endforeach()
if(CMAKE_CROSSCOMPILING_EMULATOR)
    target_compile_definitions(threadTests PRIVATE EMULATED)
endif()

find_program(XVFB_RUN xvfb-run)
if(NOT OSGPARTICLELESSON_TOOLS OR NOT XVFB_RUN OR CMAKE_CROSSCOMPILING)
    message(STATUS "Only the unit tests are built, because the others need the tools, xvfb-run and a native build")
    return()
endif()
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 REQUIRED)
find_library(OSGSHADOW_LIBRARY osgShadow REQUIRED)

# The others run under Xvfb, so that they never open a window on the user's desktop.
function(add_xvfb_test name target)
    # Programs that start together would race for the same free display number.
    get_directory_property(earlier TESTS)
    list(LENGTH earlier index)
    add_test(NAME ${name} COMMAND ${XVFB_RUN} -n 1${index}0 -a -s "-screen 0 2560x1600x24"
        $<TARGET_FILE:${target}> --gtest_brief=1 ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 3600)
    # An OSG that has the fixed-function pipeline causes errors of its own in the tests' core contexts.
    file(STRINGS ${OSG_INCLUDE_DIR}/osg/GL has_fixed_function REGEX "^#define OSG_GL_FIXED_FUNCTION_AVAILABLE")
    if(NOT has_fixed_function)
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "detected OpenGL error|not supported")
    endif()
endfunction()

function(add_test_program target)
    add_test_executable(${target} ${ARGN})
    add_xvfb_test(${target} ${target})
endfunction()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
    pkg_check_modules(OGRE QUIET IMPORTED_TARGET OGRE)
endif()
if(OGRE_FOUND)
    pkg_get_variable(ogre_plugins OGRE plugindir)
    add_library(ogrePeer STATIC ogre/OgrePeer.cpp)
    target_compile_definitions(ogrePeer PRIVATE OGRE_PLUGINS="${ogre_plugins}" PUBLIC HAS_OGRE)
    target_link_libraries(ogrePeer PRIVATE PkgConfig::OGRE)
    target_compile_options(ogrePeer PRIVATE -O1 -Wno-deprecated-declarations)
else()
    message(WARNING "The comparisons with Ogre are left out, because it was not found")
    add_library(ogrePeer INTERFACE)
endif()

add_library(pictureSupport STATIC)
opl_add_source_folders(pictureSupport pictures)
target_link_libraries(pictureSupport PUBLIC testSupport particleToolSupport)

# A program that links this counts its allocations and its GL calls.
find_path(GL_HEADER_DIR GL/glext.h REQUIRED)
file(READ ${GL_HEADER_DIR}/GL/gl.h old_gl)
file(READ ${GL_HEADER_DIR}/GL/glext.h new_gl)
string(REGEX MATCHALL "APIENTRY gl[A-Z][A-Za-z0-9_]*" gl_functions "${old_gl}${new_gl}")
list(REMOVE_DUPLICATES gl_functions)
list(TRANSFORM gl_functions REPLACE "APIENTRY (.*)" "GL_FUNCTION(\\1)")
list(JOIN gl_functions "\n" gl_functions)
file(CONFIGURE OUTPUT generated/GlFunctions.inc CONTENT "${gl_functions}\n")
add_library(counters OBJECT counters/GlCalls.cpp counters/Heap.cpp)
target_include_directories(counters PUBLIC .)
target_include_directories(counters SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(counters PUBLIC ${CMAKE_DL_LIBS})
target_link_options(counters INTERFACE $<$<PLATFORM_ID:Linux>:-rdynamic>)

add_test_program(importTests imports)
target_link_libraries(importTests PRIVATE pictureSupport ogrePeer ${OSGPARTICLE_LIBRARY})
# Ogre frees its images with the wrong operator.
set_tests_properties(importTests PROPERTIES ENVIRONMENT ASAN_OPTIONS=alloc_dealloc_mismatch=0)

add_test_program(sceneTests scene gpu hosts)
target_link_libraries(sceneTests PRIVATE pictureSupport frostedPane ${OSGSHADOW_LIBRARY})
# It is run in two halves, and the longest tests are started first.
add_xvfb_test(sceneTestsSecondHalf sceneTests)
set_tests_properties(sceneTests PROPERTIES COST 100 ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
set_tests_properties(sceneTestsSecondHalf PROPERTIES COST 100 ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")

add_test_program(simulatorTests simulators)
target_link_libraries(simulatorTests PRIVATE pictureSupport ${OSGSHADOW_LIBRARY})

add_library(workloads STATIC)
opl_add_source_folders(workloads workloads)
target_include_directories(workloads PUBLIC .)
target_compile_definitions(workloads PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(workloads PUBLIC particleToolSupport)

add_test_program(crowdTests crowds)
target_link_libraries(crowdTests PRIVATE pictureSupport counters workloads)

include(ExtractManualCode)
set(manual_code ${CMAKE_CURRENT_BINARY_DIR}/generated/manual)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
    opl_extract_manual_code(${page} ${manual_code} names)
    list(APPEND manual_blocks ${names})
endforeach()
list(JOIN manual_blocks " " manual_blocks)

add_test_program(manualTests manual)
target_include_directories(manualTests SYSTEM PRIVATE ${manual_code})
target_compile_definitions(manualTests PRIVATE MANUAL_BLOCKS="${manual_blocks}")
target_link_libraries(manualTests PRIVATE pictureSupport ${OSGPARTICLE_LIBRARY})
# The README's code must compile with no headers but those that it names, and the foreign macros must reach no test.
set_source_files_properties(manual/ReadmeTest.cpp manual/ForeignMacros.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_test_program(toolTests tool)
target_link_libraries(toolTests PRIVATE osgParticleLessonImporters nlohmann_json::nlohmann_json)
target_compile_definitions(toolTests PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}" LIBRARY_DIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(toolTests aircraft range volcano ownmodule particletool osgdb_osgparticlelesson osgdb_particle osgdb_pu)
# Its tests run osgviewer and osgconv, which must be those of the OSG that it is built with.
set_tests_properties(toolTests PROPERTIES ENVIRONMENT "PATH=${OSG_INCLUDE_DIR}/../bin:$ENV{PATH}")
if(TARGET osgdb_wind)
    opl_add_source_folders(toolTests winds)
    target_link_libraries(toolTests PRIVATE forecastLibraries)
    add_dependencies(toolTests osgdb_wind)
endif()

if(TARGET particleviewer)
    find_package(Qt${OSGPARTICLELESSON_QT} REQUIRED COMPONENTS Widgets Test)
    add_test_program(viewerTests viewer)
    target_link_libraries(viewerTests PRIVATE particleEditor Qt${OSGPARTICLELESSON_QT}::Test)
    target_include_directories(viewerTests SYSTEM PRIVATE ${manual_code})
    add_library(nvidiaVendor MODULE preload/NvidiaVendor.cpp)
    set_target_properties(nvidiaVendor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(nvidiaVendor PRIVATE ${CMAKE_DL_LIBS})
    target_compile_options(nvidiaVendor PRIVATE -fno-sanitize=all)
    target_link_options(nvidiaVendor PRIVATE -fno-sanitize=all)
    add_dependencies(viewerTests particleviewer nvidiaVendor)
    set_tests_properties(viewerTests PROPERTIES COST 90)
    foreach(scale 1.5 2)
        add_xvfb_test(viewerAtScale${scale} viewerTests --gtest_filter=Widget.*Scale*)
        set_tests_properties(viewerAtScale${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
    endforeach()
    add_xvfb_test(viewerInCoreProfile viewerTests --gtest_filter=Widget.*:Preview.*:Placing.*)
    set_tests_properties(viewerInCoreProfile PROPERTIES ENVIRONMENT TEST_CORE_PROFILE=1)
    # GLX unloads the driver before the leak check, which then cannot tell whose memory is left.
    set_property(TEST viewerTests viewerAtScale1.5 viewerAtScale2 viewerInCoreProfile APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()

add_executable(particlebench EXCLUDE_FROM_ALL)
opl_add_source_folders(particlebench bench)
target_link_libraries(particlebench PRIVATE workloads counters CLI11::CLI11 ${OSGPARTICLE_LIBRARY})
set_source_files_properties(bench/FusedLoop.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-ffast-math;-fopenmp-simd")

# `./dev packages` builds this outside the checkout; here it is known to the linter.
add_library(lintOnly OBJECT EXCLUDE_FROM_ALL packaging/consumer.cpp)
target_link_libraries(lintOnly PRIVATE osgParticleLesson)
foreach(name Effect Notation Script)
    add_executable(fuzz${name} EXCLUDE_FROM_ALL fuzz/${name}Fuzzer.cpp)
    target_link_libraries(fuzz${name} PRIVATE osgParticleLessonImporters -fsanitize=fuzzer)
endforeach()
