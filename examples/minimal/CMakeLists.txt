# Builds on its own against an installation:
#   cmake -S examples/minimal -B build-minimal -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-minimal
cmake_minimum_required(VERSION 3.16)
project(minimal LANGUAGES CXX)

if(NOT TARGET osgParticleLesson::osgParticleLesson)
    find_package(osgParticleLesson REQUIRED)
endif()

add_executable(minimal main.cpp)
target_link_libraries(minimal PRIVATE osgParticleLesson::osgParticleLesson)
