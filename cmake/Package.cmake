# Installs what find_package(osgParticleLesson) reads.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/osgParticleLesson)
configure_package_config_file(cmake/osgParticleLessonConfig.cmake.in osgParticleLessonConfig.cmake
    INSTALL_DESTINATION ${package_dir} PATH_VARS DATA_DIR)
write_basic_package_version_file(osgParticleLessonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT osgParticleLessonTargets NAMESPACE osgParticleLesson:: DESTINATION ${package_dir})
install(FILES
    ${PROJECT_BINARY_DIR}/osgParticleLessonConfig.cmake
    ${PROJECT_BINARY_DIR}/osgParticleLessonConfigVersion.cmake
    DESTINATION ${package_dir})
