set(RSA_GPU_LAUNCHER "" CACHE STRING
  "Command to run the GPU tests under, such as compute-sanitizer. They then fail rather than skip.")

if(RSA_HAS_CUDA)
  separate_arguments(launcher UNIX_COMMAND "${RSA_GPU_LAUNCHER}")
  rsa_test(gpu SOURCES engine_test.cpp kernel_test.cpp matrix_test.cpp resampler_test.cpp rows_test.cpp
    LIBRARIES whole_engine_tests rsa_cuda rsa_devices rsa_study LAUNCHER ${launcher})
  target_compile_definitions(gpu_test PRIVATE RSA_REQUIRE_GPU=$<BOOL:${RSA_GPU_LAUNCHER}>)
endif()
