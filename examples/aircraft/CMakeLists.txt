add_executable(aircraft main.cpp)
opl_enable_warnings(aircraft)
target_link_libraries(aircraft PRIVATE particleToolSupport)
