find_package(Boost CONFIG REQUIRED)

rsa_library(analysis
  analysis.cpp
  clustering.cpp
  delimited_output.cpp
  distances.cpp
  distributions.cpp
  factor_output.cpp
  factor_table.cpp
  factors.cpp
  inference.cpp
  pair_file.cpp
  rank_tests.cpp
  scaling.cpp
  summary_tables.cpp
  word_agreement.cpp)
target_link_libraries(rsa_analysis PUBLIC rsa_results PRIVATE rsa_tables Boost::headers)
