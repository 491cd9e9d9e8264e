add_executable(osgqt main.cpp)
enable_warnings(osgqt)
target_link_libraries(osgqt PRIVATE osgParticleLesson osgQt::osgQOpenGL Qt5::Widgets)
