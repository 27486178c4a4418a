rsa_test(cli SOURCES cli_test.cpp LIBRARIES rsa_cli rsa_hdf5)
add_dependencies(cli_test rsa-gpu)
target_compile_definitions(cli_test PRIVATE
  RSA_PROGRAM="$<TARGET_FILE:rsa-gpu>" RSA_EXAMPLE="${RSA_ROOT}/data")
