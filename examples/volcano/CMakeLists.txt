add_executable(volcano main.cpp)
opl_enable_warnings(volcano)
target_link_libraries(volcano PRIVATE particleToolSupport)
