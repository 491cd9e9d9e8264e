find_package(hwy 1.0 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
    find_package(embree 3 REQUIRED)
endif()
set(embree_VERSION_MAJOR ${embree_VERSION_MAJOR} PARENT_SCOPE)
set(OpenGL_GL_PREFERENCE LEGACY) # The library that OpenSceneGraph itself links.
find_package(OpenGL REQUIRED)
include(Generate)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
opl_generate_module_list(modules ${generated}/BuiltInModules.cpp)
opl_embed_shaders(gpu ${generated}/GpuShaders.h)
opl_embed_shaders(render ${generated}/RenderShaders.h)
opl_embed_sheets(textures/sheets ${generated}/SpriteSheets.cpp)

# The unit tests link these objects, to reach what the library hides.
add_library(osgParticleLessonObjects OBJECT ${generated}/BuiltInModules.cpp ${generated}/SpriteSheets.cpp)
opl_add_source_folders(osgParticleLessonObjects base formula model kernel wind modules collision sim sim/replay cpu)
opl_add_source_folders(osgParticleLessonObjects
    gl gpu gpu/compute gpu/feedback light sight settings host textures render render/order render/shaders)
opl_add_source_folders(osgParticleLessonObjects marks render/marks render/weather world scene io)
# Highway includes these files once for each instruction set.
set(vector_loops
    cpu/BlockLanes.cpp cpu/Lanes.cpp cpu/TexelLanes.cpp light/Brick.cpp sight/SphereLanes.cpp wind/WindLanes.cpp)
set_source_files_properties(${vector_loops} ${generated}/SpriteSheets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
    # Without inlining, each vector operation is a call, and a debug build is a hundred times slower.
    set_source_files_properties(${vector_loops} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug,None>:-O1>)
endif()
# Instrumenting all of it, for every instruction set, takes minutes.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer")
    set_property(SOURCE ${vector_loops} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
    set_source_files_properties(world/TypicalBounds.cpp PROPERTIES COMPILE_DEFINITIONS FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_compile_definitions(osgParticleLessonObjects
        PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)")
    set_property(SOURCE ${vector_loops} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
else()
    # It would serve only processors older than SSE4, which the portable loops do too.
    target_compile_definitions(osgParticleLessonObjects PUBLIC HWY_DISABLED_TARGETS=HWY_SSSE3)
endif()
opl_enable_warnings(osgParticleLessonObjects)
target_compile_definitions(osgParticleLessonObjects
    PUBLIC OSGPARTICLELESSON_LIBRARY $<$<BOOL:${OSGPARTICLELESSON_STATIC}>:OSGPARTICLELESSON_STATIC>
    PRIVATE EMBREE_MAJOR=${embree_VERSION_MAJOR})
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    set_source_files_properties(base/Parallel.cpp PROPERTIES COMPILE_DEFINITIONS OSGPARTICLELESSON_PLAIN_THREADS)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set_source_files_properties(base/Slabs.cpp PROPERTIES COMPILE_DEFINITIONS OSGPARTICLELESSON_PLAIN_HEAP)
endif()
# A fused multiply-add rounds differently, and only some processors have one.
target_compile_options(osgParticleLessonObjects PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/fp:precise,-ffp-contract=off>)
target_include_directories(osgParticleLessonObjects PUBLIC ${PROJECT_SOURCE_DIR} .)
target_include_directories(osgParticleLessonObjects SYSTEM PUBLIC ${generated} ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(osgParticleLessonObjects
    PUBLIC ${OPENSCENEGRAPH_LIBRARIES} OpenGL::GL hwy::hwy TBB::tbb embree ${zstd_TARGET} PRIVATE FastFloat::fast_float)

opl_add_public_library(osgParticleLesson osgdb_osgparticlelesson)
add_library(osgParticleLesson::osgParticleLesson ALIAS osgParticleLesson)
target_compile_features(osgParticleLesson PUBLIC cxx_std_17)
target_include_directories(osgParticleLesson
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(osgParticleLesson SYSTEM PUBLIC "$<BUILD_INTERFACE:${OPENSCENEGRAPH_INCLUDE_DIRS}>")
target_link_libraries(osgParticleLesson
    PUBLIC "$<BUILD_INTERFACE:${OPENSCENEGRAPH_LIBRARIES}>"
    PRIVATE $<BUILD_INTERFACE:osgParticleLessonObjects> OpenGL::GL hwy::hwy TBB::tbb embree ${zstd_TARGET})

file(GLOB public_headers CONFIGURE_DEPENDS *.h)
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/osgParticleLesson)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT OSGPARTICLELESSON_STATIC)
    # osgDB unloads plugins at exit, while worker threads may still hold code of ours.
    target_link_options(osgParticleLesson PRIVATE LINKER:-z,nodelete)
endif()
