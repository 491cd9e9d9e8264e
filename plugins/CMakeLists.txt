add_library(osgdb_osgparticlelesson MODULE EntryPoint.cpp)
set_target_properties(osgdb_osgparticlelesson PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PLUGIN_DIR})
target_link_libraries(osgdb_osgparticlelesson PRIVATE osgParticleLesson)
enable_warnings(osgdb_osgparticlelesson)
find_library_from(osgdb_osgparticlelesson ${PLUGIN_DIR})
install(TARGETS osgdb_osgparticlelesson DESTINATION ${PLUGIN_DIR})
