find_package(osgManipulator REQUIRED)
add_library(particleEditor STATIC)
opl_add_source_folders(particleEditor document stage)
opl_add_source_folders(particleEditor . fields)
opl_enable_warnings(particleEditor)
opl_optimize_lightly(particleEditor)
target_link_libraries(particleEditor PUBLIC osgParticleLesson::Qt${OSGPARTICLELESSON_QT} particleToolSupport ${OSGMANIPULATOR_LIBRARY})

find_package(CLI11 REQUIRED)
add_executable(particleviewer program/main.cpp)
opl_install_program(particleviewer)
target_link_libraries(particleviewer PRIVATE particleEditor CLI11::CLI11)
# particletool draws the gallery's thumbnails.
add_dependencies(particleviewer particletool)
