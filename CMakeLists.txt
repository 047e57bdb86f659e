cmake_minimum_required(VERSION 3.18)
project(separatrix VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Fast PLA, Pocket and SMO, and a harness that times them")

option(SEPARATRIX_TESTS "Build the tests" OFF)
option(SEPARATRIX_WERROR "Treat warnings in the source as errors" OFF)
option(SEPARATRIX_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SEPARATRIX_FUZZ "Build the libFuzzer targets, with the sanitizers; needs clang" OFF)

include(GNUInstallDirs)
include(cmake/flags.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

file(GLOB command_sources CONFIGURE_DEPENDS bench/*.c bench/parts/*.c)
add_library(commands OBJECT ${command_sources})
target_include_directories(commands PUBLIC bench)
target_link_libraries(commands PUBLIC core strict_warnings)
add_executable(bench bench/bundle/installed.c)
target_link_libraries(bench PRIVATE commands)

# The program finds its bundled files relative to itself.
set(bundled_folders bench/sweeps bench/peers results/machines)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/separatrix)
foreach(folder IN LISTS bundled_folders)
  get_filename_component(name ${folder} NAME)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/separatrix/${name}
       SYMBOLIC)
endforeach()

file(GLOB benchmark_sources CONFIGURE_DEPENDS bench/peers/*.c bench/noise/*.c)
foreach(source IN LISTS benchmark_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE core strict_warnings)
endforeach()
target_sources(slowed_bench PRIVATE bench/bundle/installed.c)
target_link_libraries(slowed_bench PRIVATE commands -Wl,--wrap=sx_fit_data)

include(cmake/portable.cmake)
include(cmake/tests.cmake)
include(cmake/install.cmake)
if(SKBUILD)
  include(cmake/python.cmake)
endif()
