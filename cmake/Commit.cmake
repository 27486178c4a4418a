# cmake -DROOT=CHECKOUT -DHEADER=FILE -P Commit.cmake writes a header that names the commit.
# It is touched only if that has changed, so an idle build compiles nothing.
cmake_minimum_required(VERSION 3.25)

set(commit "unknown")
# Asked in an unpacked source archive, git would answer for any repository around it.
if(EXISTS ${ROOT}/.git)
  set(git git --no-optional-locks -C ${ROOT})
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD
    OUTPUT_VARIABLE head RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(status EQUAL 0)
    set(commit ${head})
    execute_process(COMMAND ${git} status --porcelain --untracked-files=no OUTPUT_VARIABLE changes)
    if(NOT changes STREQUAL "")
      string(APPEND commit "-dirty")
    endif()
  endif()
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define RSA_COMMIT \"${commit}\"\n")
