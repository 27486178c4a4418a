rsa_test(cli SOURCES cli_test.cpp cuda_test.cpp long_run_test.cpp measures_test.cpp
  groups_test.cpp package_commands_test.cpp rerun_test.cpp target_test.cpp
  LIBRARIES rsa_cli rsa_io nlohmann_json::nlohmann_json)
add_library(disk_faults MODULE disk_faults.cpp)
add_dependencies(cli_test rsa-gpu disk_faults)
target_compile_definitions(cli_test PRIVATE
  RSA_PROGRAM="$<TARGET_FILE:rsa-gpu>" RSA_EXAMPLE="${RSA_ROOT}/data"
  "RSA_GPU_LAUNCHER=\"$<$<BOOL:${RSA_HAS_CUDA}>:${RSA_GPU_LAUNCHER}>\""
  RSA_DISK_FAULTS="$<TARGET_FILE:disk_faults>" RSA_FORMAT_1="${RSA_ROOT}/tests/cli/format1"
  RSA_TOOLBOX_CASE="${RSA_ROOT}/tests/cli/rsatoolbox")
