include(GoogleTest)

# rsa_test(PART SOURCES FILE... LIBRARIES TARGET... [LAUNCHER COMMAND...]) declares the test
# program PART_test.
function(rsa_test part)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;LAUNCHER")
  add_executable(${part}_test ${test_SOURCES})
  target_include_directories(${part}_test PRIVATE ${RSA_ROOT}/tests)
  target_link_libraries(${part}_test PRIVATE ${test_LIBRARIES} GTest::gmock_main)
  # Tests are mostly macros, which take long to optimise and gain nothing by it.
  target_compile_options(${part}_test PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${part}_test PROPERTIES CROSSCOMPILING_EMULATOR "${test_LAUNCHER}")
  gtest_discover_tests(${part}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 600 NO_PRETTY_VALUES
    PROPERTIES LABELS ${part})
endfunction()

foreach(part base space io
  formats/models formats/tables formats/corpus formats/datasets formats/results
  math compare/measures compare/whole devices devices/cuda report tasks/plan tasks/study tasks/eval tasks/spectrum cli
  tasks/count fuzz python)
  add_subdirectory(${part})
endforeach()

# scripts/check-install builds these against the packages. Here the linter and the compiler see them.
add_executable(consumer install/consumer.cpp)
target_link_libraries(consumer PRIVATE rsa-gpu::rsa)
add_executable(compare_matrices ${RSA_ROOT}/examples/library/compare_matrices.cpp)
target_link_libraries(compare_matrices PRIVATE rsa-gpu::rsa)
