# `cmake --install`, the package that `find_package(octaray)` finds, and CPack's .deb.

include(CMakePackageConfigHelpers)

# Libraries from outside the system are still found after installing.
set_target_properties(octaray octaray_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS octaray_cli)
install(TARGETS octaray EXPORT octaray INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/octaray TYPE INCLUDE)
install(DIRECTORY scenes examples DESTINATION ${CMAKE_INSTALL_DATADIR}/octaray)
install(PROGRAMS tools/slurm-render TYPE BIN RENAME octaray-slurm-render)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/octaray)
install(EXPORT octaray FILE octarayConfig.cmake NAMESPACE octaray:: DESTINATION ${package_folder})
write_basic_package_version_file(octarayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/octarayConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The octaray authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
