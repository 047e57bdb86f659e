# Finds OpenBLAS's OpenMP build. The program loads that very file when a fit first needs it (see
# src/machine/blas.h), so the system's default build never takes its place.

# Debian keeps each build in a folder of its own, and prefers the one whose threads fight OpenMP's.
set(debian_folder /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "$ENV{PKG_CONFIG_PATH}:${CMAKE_SYSROOT}${debian_folder}")
pkg_check_modules(openblas REQUIRED openblas)
pkg_get_variable(openblas_config openblas openblas_config)
if(NOT openblas_config MATCHES "USE_OPENMP(=1|=ON| |$)")
  message(FATAL_ERROR "OpenBLAS must be built with OpenMP: install libopenblas-openmp-dev")
endif()

if(APPLE)
  set(openblas_file libopenblas.0.dylib)
else()
  set(openblas_file libopenblas.so.0)
endif()
get_filename_component(openblas_path ${openblas_LIBDIR}/${openblas_file} ABSOLUTE)
set_source_files_properties(src/machine/blas.c PROPERTIES
  COMPILE_DEFINITIONS SX_OPENBLAS_PATH="${openblas_path}")
