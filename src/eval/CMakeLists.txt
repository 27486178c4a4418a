find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

rsa_library(eval analogy_search.cpp evaluation.cpp kmeans.cpp known_words.cpp output.cpp points.cpp
  scorers.cpp vocabulary_pass.cpp)
target_link_libraries(rsa_eval PUBLIC rsa_core rsa_datasets rsa_models rsa_plan rsa_tables
  PRIVATE rsa_analysis rsa_cpu rsa_gpu rsa_results rsa_study PkgConfig::UTF8PROC)
