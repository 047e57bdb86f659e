# Every .c file under tests/ goes into one Criterion binary, but for the fuzz targets.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)

if(SEPARATRIX_TESTS)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.c)
  list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz|fixtures|races)/")
  if(APPLE) # whose linker cannot wrap
    list(FILTER test_sources EXCLUDE REGEX "/tests/allocation/")
  else()
    set(wrapped malloc calloc realloc aligned_alloc strdup strndup
                sx_arena_alloc sx_arena_zeros sx_arena_text sx_arena_printf)
    list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  endif()
  add_executable(separatrix-tests ${test_sources})
  target_link_options(separatrix-tests PRIVATE ${wrapped})
  add_dependencies(separatrix-tests bench separatrix)
  target_include_directories(separatrix-tests PRIVATE tests)
  target_link_libraries(separatrix-tests PRIVATE core PkgConfig::criterion svm)
  target_compile_options(separatrix-tests PRIVATE -O1 -Wall)
  set_source_files_properties(tests/support/support.c PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")

  add_library(example OBJECT docs/example.c)
  target_link_libraries(example PRIVATE separatrix strict_warnings)
endif()

# Without libFuzzer the targets are only compiled, which keeps them in step with the source.
if(SEPARATRIX_TESTS OR SEPARATRIX_FUZZ)
  foreach(source IN LISTS fuzz_sources)
    get_filename_component(name ${source} NAME_WE)
    if(SEPARATRIX_FUZZ)
      add_executable(fuzz-${name} ${source})
      target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
      add_library(fuzz-${name} OBJECT ${source})
    endif()
    target_include_directories(fuzz-${name} PRIVATE tests)
    target_link_libraries(fuzz-${name} PRIVATE core)
  endforeach()
endif()
