add_executable(ownmodule main.cpp)
enable_warnings(ownmodule)
target_link_libraries(ownmodule PRIVATE osgParticleLesson)
