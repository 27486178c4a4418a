rsa_library(count *.cpp)
target_link_libraries(rsa_count PUBLIC rsa_corpus PRIVATE rsa_study)
