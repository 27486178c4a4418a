rsa_library(tables
  lexicon.cpp
  lexicon_header.cpp
  lexicon_layout.cpp
  lexicon_rows.cpp
  lexicon_writer.cpp
  model_line.cpp
  model_list.cpp
  numbers.cpp
  pos_tags.cpp
  sample_file.cpp
  table.cpp
  text_file.cpp)
target_link_libraries(rsa_tables PUBLIC rsa_core PRIVATE rsa_models)
