# Run as a script on every build. Writes OUTPUT, but only if the version has changed.
cmake_minimum_required(VERSION 3.18)
set(version ${VERSION})
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --abbrev=7 --exclude=* --dirty=.modified
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit)
  string(APPEND version +${commit})
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define SX_BUILD_VERSION \"@version@\"\n" @ONLY)
