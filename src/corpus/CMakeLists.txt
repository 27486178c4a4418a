rsa_library(corpus corpus.cpp layout.cpp pair_table.cpp text_blocks.cpp token_counts.cpp
  tokens.cpp)
target_link_libraries(rsa_corpus PUBLIC rsa_tables PRIVATE rsa_models rsa_plan)
