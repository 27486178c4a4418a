rsa_test(datasets SOURCES datasets_test.cpp pair_analogies_test.cpp raters_test.cpp LIBRARIES rsa_datasets)
