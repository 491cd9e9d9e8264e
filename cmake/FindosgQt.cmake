# Finds osgQt, which installs no CMake config, and defines the target osgQt::osgQOpenGL.
# Give its installation as osgQt_ROOT or in CMAKE_PREFIX_PATH.

find_path(osgQt_INCLUDE_DIR osgQOpenGL/osgQOpenGLWidget)
find_library(osgQt_LIBRARY osgQOpenGL PATH_SUFFIXES lib64)
mark_as_advanced(osgQt_INCLUDE_DIR osgQt_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(osgQt REQUIRED_VARS osgQt_LIBRARY osgQt_INCLUDE_DIR)

if(osgQt_FOUND AND NOT TARGET osgQt::osgQOpenGL)
    add_library(osgQt::osgQOpenGL UNKNOWN IMPORTED)
    set_target_properties(osgQt::osgQOpenGL PROPERTIES
        IMPORTED_LOCATION ${osgQt_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${osgQt_INCLUDE_DIR})
endif()
