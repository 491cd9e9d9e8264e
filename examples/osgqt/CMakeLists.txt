add_executable(osgqt main.cpp)
opl_enable_warnings(osgqt)
target_link_libraries(osgqt PRIVATE osgParticleLesson osgQt::osgQOpenGL Qt5::Widgets)
