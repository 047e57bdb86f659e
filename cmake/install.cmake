# `cmake --install`, and the Debian package that `cpack` makes of the same files. All of them find
# each other by relative paths, so an installed tree can be moved.
install(TARGETS bench)
install(DIRECTORY bench/sweeps results/machines DESTINATION ${CMAKE_INSTALL_DATADIR}/separatrix)
install(DIRECTORY bench/peers DESTINATION ${CMAKE_INSTALL_DATADIR}/separatrix
        FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE) # the rest needs the checkout

install(TARGETS separatrix EXPORT separatrix)
install(DIRECTORY include/separatrix TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/separatrix)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(generated/separatrix-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT separatrix FILE separatrix-config.cmake NAMESPACE separatrix::
        DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/generated/separatrix-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/separatrix.pc.in generated/separatrix.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/generated/separatrix.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES docs/bench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs TYPE DOC PATTERN bench.1 EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Separatrix authors")
set(CPACK_PACKAGE_DESCRIPTION "The bench program with its sweeps, and the C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-openmp) # loaded, not linked
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
include(CPack)
