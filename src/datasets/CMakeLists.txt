rsa_library(datasets
  analogies.cpp
  choice_questions.cpp
  classed_words.cpp
  dataset.cpp
  rated_pairs.cpp
  sheet.cpp
  task_list.cpp)
target_link_libraries(rsa_datasets PUBLIC rsa_core PRIVATE rsa_tables)
# Datasets are small, so optimising their readers further would only slow the build.
target_compile_options(rsa_datasets PRIVATE $<$<CONFIG:Release>:-O1>)
