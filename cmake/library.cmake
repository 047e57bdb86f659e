# `core` is all of src/, for the program and the tests. `separatrix` is the shared library: the
# public API and what it needs of `core`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX "_simd\\.c$")
list(REMOVE_ITEM sources ${kernel_sources})

# A file's bytes and a closing zero, as the items of a C array.
function(c_characters_of file variable)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
  set(${variable} "${bytes}0" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()

# Text that the program carries becomes the array sx_asset_<name>_<extension>.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS src/*.css src/*.js src/*.html src/*.gp)
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  string(MAKE_C_IDENTIFIER sx_asset_${name} name)
  c_characters_of(${asset} characters)
  file(CONFIGURE OUTPUT generated/${name}.c CONTENT "const char ${name}[] = {@characters@};\n" @ONLY)
  list(APPEND sources ${PROJECT_BINARY_DIR}/generated/${name}.c)
endforeach()

set(version_header ${PROJECT_BINARY_DIR}/generated/build_version.h)
add_custom_target(version BYPRODUCTS ${version_header} VERBATIM COMMENT "Checking the version"
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DSOURCE=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${version_header} -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake)
set_source_files_properties(src/machine/blas.c PROPERTIES COMPILE_DEFINITIONS
  SX_OPENBLAS_PATH="$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,core>:${openblas_path}>")
set_source_files_properties(src/machine/version.c PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated OBJECT_DEPENDS ${version_header})

add_library(core STATIC ${sources})
add_dependencies(core version)
target_link_libraries(core PUBLIC dependencies PRIVATE strict_warnings)

# Compiles the one kernel source for an instruction set. Its VNNI form, as avx2_vnni, gets only the
# files that use integer dot products.
function(add_kernels isa)
  string(TOUPPER "SX_BUILD_${isa}" definitions)
  if(isa MATCHES "_vnni$")
    string(REPLACE "_VNNI" ";SX_BUILD_VNNI" definitions ${definitions})
    list(FILTER kernel_sources INCLUDE REGEX "_dot_simd\\.c$")
  endif()
  add_library(kernels_${isa} OBJECT ${kernel_sources})
  target_link_libraries(kernels_${isa} PRIVATE dependencies strict_warnings)
  target_compile_definitions(kernels_${isa} PRIVATE ${definitions})
  target_compile_options(kernels_${isa} PRIVATE ${ARGN})
  target_sources(core PRIVATE $<TARGET_OBJECTS:kernels_${isa}>)
endfunction()

add_kernels(generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  add_kernels(avx2 ${avx2_flags})
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  add_kernels(avx2_vnni ${avx2_flags} -mavxvnni)
  add_kernels(avx512 ${avx512_flags})
  add_kernels(avx512_vnni ${avx512_flags} -mavx512vnni)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernels(neon)
endif()

# The public API is whatever include/ declares.
file(GLOB public_headers CONFIGURE_DEPENDS include/separatrix/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
foreach(header IN LISTS public_headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\n[a-z][a-z0-9_ ]*[ *]sx_[a-z0-9_]+\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *](.*)\\(" "\\1")
  list(APPEND public_functions ${declarations})
endforeach()

add_library(separatrix SHARED src/machine/version.c)
target_link_libraries(separatrix PRIVATE core)
target_include_directories(separatrix INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Callers hold the API's structures by value, so a minor release that adds a field needs a rebuild.
set_target_properties(separatrix PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(APPLE)
  list(TRANSFORM public_functions REPLACE ".+" "LINKER:-u,_\\0,-exported_symbol,_\\0"
       OUTPUT_VARIABLE exports)
else()
  set(script ${PROJECT_BINARY_DIR}/generated/exports.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: @public_functions@; local: *; };\n" @ONLY)
  list(TRANSFORM public_functions PREPEND "LINKER:--undefined=" OUTPUT_VARIABLE exports)
  list(APPEND exports LINKER:--version-script=${script} LINKER:--gc-sections)
endif()
target_link_options(separatrix PRIVATE ${exports})
