rsa_test(study SOURCES checkpoint_test.cpp doubts_test.cpp edited_model_test.cpp
  given_in_memory_test.cpp memory_test.cpp partial_test.cpp row_measures_test.cpp study_test.cpp whole_memory_test.cpp
  LIBRARIES rsa_study rsa_io)
