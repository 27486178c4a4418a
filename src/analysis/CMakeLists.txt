find_package(Boost CONFIG REQUIRED)

rsa_library(analysis
  analysis.cpp
  clustering.cpp
  delimited_output.cpp
  distances.cpp
  distributions.cpp
  inference.cpp
  pair_file.cpp
  scaling.cpp
  summary_tables.cpp)
target_link_libraries(rsa_analysis PUBLIC rsa_results PRIVATE rsa_tables Boost::headers)
