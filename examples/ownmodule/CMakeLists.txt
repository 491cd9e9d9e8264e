add_executable(ownmodule main.cpp)
opl_enable_warnings(ownmodule)
target_link_libraries(ownmodule PRIVATE osgParticleLesson)
