find_package(osgText REQUIRED)
add_executable(range main.cpp Exercise.cpp Models.cpp ReplayBar.cpp)
opl_enable_warnings(range)
target_link_libraries(range PRIVATE particleToolSupport ${OSGTEXT_LIBRARY})
