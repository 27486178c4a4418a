rsa_library(gpu without_cuda.cpp)
target_link_libraries(rsa_gpu PUBLIC rsa_engine)
