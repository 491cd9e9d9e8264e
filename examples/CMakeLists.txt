add_subdirectory(minimal)
enable_warnings(minimal)

find_package(Qt5 5.15 QUIET COMPONENTS Widgets)
if(NOT Qt5_FOUND)
    message(STATUS "Qt 5.15 was not found, so particleviewer is left out")
    return()
endif()
add_subdirectory(qtviewer)

find_package(osgQt QUIET)
if(osgQt_FOUND)
    add_subdirectory(osgqt)
endif()
