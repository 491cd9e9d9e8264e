add_library(frostedPane STATIC FrostedPane.cpp)
opl_enable_warnings(frostedPane)
target_include_directories(frostedPane PUBLIC .)
target_link_libraries(frostedPane PUBLIC osgParticleLesson)

add_executable(frost main.cpp)
opl_enable_warnings(frost)
target_link_libraries(frost PRIVATE frostedPane particleToolSupport)
