# A project of a user's, which finds an installation, or fetches the source if REPOSITORY is set.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(osgParticleLesson GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(osgParticleLesson)
    if(DEFINED CACHE{BUILD_TESTING})
        message(FATAL_ERROR "The library has decided whether this project builds its tests")
    endif()
else()
    find_package(osgParticleLesson 1.0 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE osgParticleLesson::Importers)

if(QT)
    find_package(osgParticleLesson REQUIRED COMPONENTS ${QT})
    add_executable(widget widget.cpp)
    target_link_libraries(widget PRIVATE osgParticleLesson::${QT})
endif()
