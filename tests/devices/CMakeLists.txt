add_library(whole_engine_tests OBJECT bootstrap_test.cpp measures_test.cpp precision_test.cpp
  row_measures_test.cpp whole_engine_test.cpp)
target_include_directories(whole_engine_tests PRIVATE ${RSA_ROOT}/tests)
target_link_libraries(whole_engine_tests PRIVATE rsa_compare GTest::gtest)

rsa_test(engine SOURCES cpu_stages_test.cpp row_statistics_test.cpp workers_test.cpp
  LIBRARIES whole_engine_tests rsa_cpu rsa_devices)
