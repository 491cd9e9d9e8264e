# Installs what find_package() and pkg-config read, and describes the packages that CPack builds.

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

file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
if(OSGPARTICLELESSON_STATIC)
    set(static_flags -DOSGPARTICLELESSON_STATIC)
    set(static_libraries "-Wl,-u,osgdb_osgparticlelesson -lhwy -ltbb -lzstd -lembree${embree_VERSION_MAJOR} -lGL")
    set(static_importers "-Wl,-u,osgdb_particle -losgParticle")
endif()
foreach(name osgParticleLesson osgParticleLessonImporters)
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_CONTACT "The osgParticleLesson developers")
    set(CPACK_PACKAGE_DESCRIPTION "A library, osgDB plugins, an editor and a command-line tool for particle effects.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenscenegraph-dev, libegl-mesa0, libgl1-mesa-dri")
    include(CPack)
endif()
