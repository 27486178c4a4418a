rsa_test(corpus SOURCES contexts_test.cpp corpus_test.cpp LIBRARIES rsa_corpus model_writers)
add_dependencies(corpus_test rsa-gpu)
target_compile_definitions(corpus_test PRIVATE RSA_PROGRAM="$<TARGET_FILE:rsa-gpu>")
