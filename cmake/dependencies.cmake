# The libraries that the source builds on. tools/packages.txt names their Debian packages.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET hwloc inih jansson libarchive libutf8proc libxxhash zlib)
find_library(csv_library csv REQUIRED)

# OpenBLAS is optional, and must be its build with OpenMP. Debian keeps that in a folder of its own,
# and Fedora and RHEL call it libopenblaso. The program loads the very file found here when a fit
# first needs it (see src/machine/blas.h), so that the system's default never takes its place.
pkg_check_modules(openblas QUIET openblas)
pkg_get_variable(openblas_config openblas openblas_config)
if(openblas_config MATCHES "USE_OPENMP(=1|=ON|;|$)")
  find_library(OPENBLAS_LIBRARY NAMES libopenblas.so.0 libopenblas.0.dylib
               PATHS ${openblas_LIBDIR} NO_DEFAULT_PATH)
endif()
find_library(OPENBLAS_LIBRARY NAMES libopenblaso.so.0)
find_library(OPENBLAS_LIBRARY NAMES libopenblas.so.0 NO_DEFAULT_PATH
             PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp)
if(OPENBLAS_LIBRARY)
  set(openblas_path ${OPENBLAS_LIBRARY})
elseif(NOT SKBUILD)
  message(WARNING "There is no OpenBLAS built with OpenMP, so the blas backend is left out")
endif()

add_library(dependencies INTERFACE)
target_include_directories(dependencies INTERFACE include src)
target_link_libraries(dependencies INTERFACE
  PkgConfig::packages OpenMP::OpenMP_C Threads::Threads ${csv_library} ${CMAKE_DL_LIBS} m
  $<$<PLATFORM_ID:Linux>:rt>)
