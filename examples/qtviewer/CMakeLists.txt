add_library(particleEditor STATIC ParticleWidget.cpp)
opl_add_source_folders(particleEditor editor)
opl_enable_warnings(particleEditor)
opl_optimize_lightly(particleEditor)
target_include_directories(particleEditor PUBLIC .)
target_link_libraries(particleEditor PUBLIC osgParticleLessonImporters Qt5::Widgets)

find_package(CLI11 REQUIRED)
add_executable(particleviewer main.cpp)
opl_install_program(particleviewer)
target_link_libraries(particleviewer PRIVATE particleEditor particleToolSupport CLI11::CLI11)
# It draws the gallery's thumbnails.
add_dependencies(particleviewer particletool)
