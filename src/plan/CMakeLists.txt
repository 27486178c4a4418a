rsa_library(plan buckets.cpp frequencies.cpp given_samples.cpp own_buckets.cpp plan.cpp
  sampling.cpp vocabulary.cpp word_table.cpp)
target_link_libraries(rsa_plan PUBLIC rsa_core PRIVATE rsa_tables)
