cmake_minimum_required(VERSION 3.18)
project(separatrix VERSION 0.1.0 LANGUAGES C CXX)

option(SEPARATRIX_TESTS "Build the tests" OFF)
option(SEPARATRIX_WERROR "Treat warnings in the source as errors" OFF)
option(SEPARATRIX_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fusing a multiply and an add would change results from one CPU to the next.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_definitions(_GNU_SOURCE)
if(SEPARATRIX_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${sanitize} -O1 -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitize})
endif()

set(strict_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
    -Wno-format-nonliteral $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<BOOL:${SEPARATRIX_WERROR}>:-Werror>)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET hwloc inih jansson libxxhash zlib)
include(cmake/openblas.cmake)
add_library(dependencies INTERFACE)
target_include_directories(dependencies INTERFACE include src)
target_include_directories(dependencies SYSTEM INTERFACE ${openblas_INCLUDE_DIRS})
target_link_libraries(dependencies INTERFACE PkgConfig::packages OpenMP::OpenMP_C csv m
                      ${CMAKE_DL_LIBS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/kernels/*_simd.c)
list(FILTER sources EXCLUDE REGEX "_simd\\.c$")

# Text that the program carries becomes the array sx_asset_<name>_<extension>.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS src/*.css src/*.js src/*.html src/*.gp)
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  string(MAKE_C_IDENTIFIER sx_asset_${name} name)
  file(READ ${asset} bytes HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
  file(CONFIGURE OUTPUT assets/${name}.c CONTENT "const char ${name}[] = {@bytes@0};\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
  list(APPEND sources ${PROJECT_BINARY_DIR}/assets/${name}.c)
endforeach()

set(version_header ${PROJECT_BINARY_DIR}/generated/build_version.h)
add_custom_target(version BYPRODUCTS ${version_header}
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DSOURCE=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${version_header} -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake)
set_source_files_properties(src/machine/version.c PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

add_library(core STATIC ${sources})
add_dependencies(core version)
target_link_libraries(core PUBLIC dependencies)
target_compile_options(core PRIVATE ${strict_warnings})

# Compiles the one kernel source for an instruction set; the program chooses at run time.
function(add_kernels isa)
  string(TOUPPER ${isa} upper)
  add_library(kernels_${isa} OBJECT ${kernel_sources})
  target_link_libraries(kernels_${isa} PRIVATE dependencies)
  target_compile_definitions(kernels_${isa} PRIVATE SX_BUILD_${upper})
  target_compile_options(kernels_${isa} PRIVATE ${strict_warnings} ${ARGN})
  target_sources(core PRIVATE $<TARGET_OBJECTS:kernels_${isa}>)
endfunction()

add_kernels(generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  add_kernels(avx2 ${avx2_flags})
  add_kernels(avx512 ${avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernels(neon)
endif()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(bench ${bench_sources})
target_link_libraries(bench PRIVATE core)
target_compile_options(bench PRIVATE ${strict_warnings})

# The program finds its bundled files relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/separatrix)
foreach(folder sweeps peers)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/bench/${folder}
       ${PROJECT_BINARY_DIR}/share/separatrix/${folder} SYMBOLIC)
endforeach()

file(GLOB peer_sources CONFIGURE_DEPENDS bench/peers/*.c)
foreach(source IN LISTS peer_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE core)
  target_compile_options(${name} PRIVATE ${strict_warnings})
endforeach()

if(SEPARATRIX_TESTS)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.c)
  list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz|fixtures)/")
  add_executable(separatrix-tests ${test_sources})
  add_dependencies(separatrix-tests bench)
  target_include_directories(separatrix-tests PRIVATE tests)
  target_link_libraries(separatrix-tests PRIVATE core PkgConfig::criterion svm)
  target_compile_options(separatrix-tests PRIVATE -O1 -Wall)
  set_source_files_properties(tests/support/support.c PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
endif()
