# How everything is compiled. There is no -march: one binary picks its kernels at run time.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)

# Fusing a multiply and an add would change results from one CPU to the next.
add_compile_options(-ffp-contract=off -fno-math-errno)

# The same objects go into the program and the shared library, and run as fast in either.
add_compile_options(-fPIC -fno-semantic-interposition)

# Otherwise where the linker puts a loop changes its time by up to 40%, and two builds of the same
# solver compare as different.
add_compile_options(-falign-functions=64 -falign-loops=32)

# The shared library needs only some of the dependencies.
if(NOT APPLE)
  add_link_options(LINKER:--as-needed)
endif()

if(SEPARATRIX_SANITIZE OR SEPARATRIX_FUZZ)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${sanitize} -O1 -g1 -fno-omit-frame-pointer -UNDEBUG) # asserts are on
  add_link_options(${sanitize})
endif()
if(SEPARATRIX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_library(strict_warnings INTERFACE)
target_compile_options(strict_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
  -Wno-format-nonliteral $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${SEPARATRIX_WERROR}>:-Werror>)
