# The Python package's extension module, and the program with its bundled files for `sweep`. Only pip
# builds these, through scikit-build-core; the C build needs no Python.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB extension_sources CONFIGURE_DEPENDS python/extension/*.c)
Python_add_library(_core MODULE WITH_SOABI ${extension_sources})
target_link_libraries(_core PRIVATE core strict_warnings)
target_compile_options(_core PRIVATE -Wno-pedantic -fvisibility=hidden) # Python casts its functions
if(NOT APPLE)
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _core DESTINATION separatrix COMPONENT python)
install(TARGETS bench DESTINATION separatrix/bin COMPONENT python)
install(DIRECTORY ${bundled_folders} DESTINATION separatrix/share/separatrix COMPONENT python
        PATTERN *.c EXCLUDE PATTERN __pycache__ EXCLUDE)
