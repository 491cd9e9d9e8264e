add_executable(aircraft main.cpp)
enable_warnings(aircraft)
target_link_libraries(aircraft PRIVATE particleToolSupport)
