rsa_library(cli *.cpp EXCEPT main.cpp version.cpp)
target_link_libraries(rsa_cli PUBLIC rsa_study
  PRIVATE rsa_count rsa_eval rsa_tasks rsa_version
          CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# It handles a few lines, and its libraries take long to optimise.
target_compile_options(rsa_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(rsa-gpu main.cpp)
target_link_libraries(rsa-gpu PRIVATE rsa_cli)
set_target_properties(rsa-gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
