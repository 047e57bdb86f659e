# `portable` is one static executable, with the bundled files inside and without OpenBLAS. It is
# linked from the objects of the ordinary program, so it has their speed and their results.
set(list_source "#include \"bundle/embedded.h\"\nconst embedded_file embedded_files[] = {\n")
foreach(folder IN LISTS bundled_folders)
  get_filename_component(folder_name ${folder} NAME)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cfg ${folder}/*.sbatch ${folder}/*.csv ${folder}/*.py)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    c_characters_of(${file} characters)
    string(APPEND list_source "{\"${folder_name}\", \"${name}\", (const char[]){${characters}}},\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/embedded_files.c CONTENT "@list_source@{0}};\n" @ONLY)

# Its own copy of blas.c, which knows of no OpenBLAS, comes before the one in `core`.
add_executable(portable EXCLUDE_FROM_ALL bench/bundle/embedded.c bench/bundle/no_udev.c
               src/machine/blas.c ${PROJECT_BINARY_DIR}/generated/embedded_files.c)
set_target_properties(portable PROPERTIES OUTPUT_NAME bench RUNTIME_OUTPUT_DIRECTORY portable)

set(static_libraries ${packages_STATIC_LIBRARIES} csv gomp stdc++ pthread dl m)
list(REMOVE_ITEM static_libraries udev)
list(TRANSFORM static_libraries PREPEND -l)
foreach(unused unref device_unref device_get_property_value device_new_from_subsystem_sysname)
  list(APPEND udev_aliases LINKER:--defsym=udev_${unused}=udev_new)
endforeach()
add_dependencies(portable core)
target_include_directories(portable PRIVATE bench include src)
target_sources(portable PRIVATE $<TARGET_OBJECTS:commands>)
target_link_libraries(portable PRIVATE $<TARGET_FILE:core> ${static_libraries} strict_warnings)
# The linker warns that loading plugins would need this C library. The program needs none.
target_link_options(portable PRIVATE -static -s ${udev_aliases})
