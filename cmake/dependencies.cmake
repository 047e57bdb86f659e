# The libraries that the source builds on. tools/packages.txt names their Debian packages.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET hwloc inih jansson libarchive libutf8proc libxxhash zlib)
find_library(csv_library csv REQUIRED)

# Debian keeps each build of OpenBLAS in a folder of its own, and prefers the one whose threads
# fight OpenMP's. The program loads the very file found here when a fit first needs it (see
# src/machine/blas.h), so that the system's default never takes its place.
set(debian_folder /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "$ENV{PKG_CONFIG_PATH}:${CMAKE_SYSROOT}${debian_folder}")
pkg_check_modules(openblas REQUIRED openblas)
pkg_get_variable(openblas_config openblas openblas_config)
if(NOT openblas_config MATCHES "USE_OPENMP(=1|=ON|;|$)")
  message(FATAL_ERROR "OpenBLAS must be built with OpenMP: install libopenblas-openmp-dev")
endif()
if(APPLE)
  set(openblas_file libopenblas.0.dylib)
else()
  set(openblas_file libopenblas.so.0)
endif()
get_filename_component(openblas_path ${openblas_LIBDIR}/${openblas_file} ABSOLUTE)

add_library(dependencies INTERFACE)
target_include_directories(dependencies INTERFACE include src)
target_include_directories(dependencies SYSTEM INTERFACE ${openblas_INCLUDE_DIRS})
target_link_libraries(dependencies INTERFACE
  PkgConfig::packages OpenMP::OpenMP_C Threads::Threads ${csv_library} ${CMAKE_DL_LIBS} m)
