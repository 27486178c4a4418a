set(RSA_TEST_PYTHON "" CACHE FILEPATH "A Python with scripts/requirements.txt, to test the package")
if(NOT RSA_TEST_PYTHON)
  add_test(NAME Python COMMAND echo "skipped: RSA_TEST_PYTHON is not set")
  set_tests_properties(Python PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

set(site ${PROJECT_BINARY_DIR}/site)
add_test(NAME Python.install
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${site})
set_tests_properties(Python.install PROPERTIES FIXTURES_SETUP package LABELS python)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  set(launcher "")
  if(name STREQUAL "test_gpu" AND RSA_HAS_CUDA AND RSA_GPU_LAUNCHER)
    separate_arguments(launcher UNIX_COMMAND "env RSA_GPU_REQUIRED=1 ${RSA_GPU_LAUNCHER}")
  endif()
  add_test(NAME Python.${name}
    COMMAND ${launcher} ${RSA_TEST_PYTHON} -m pytest --quiet -p no:cacheprovider ${file})
  # pytest's last line begins with the tests that failed or passed, if there are any.
  set_tests_properties(Python.${name} PROPERTIES FIXTURES_REQUIRED package LABELS python
    ENVIRONMENT "PYTHONPATH=${site};PYTHONDONTWRITEBYTECODE="
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endforeach()
