if(RSA_HAS_CUDA)
  rsa_library(gpu analogy_screen.cpp blas.cpp cuda_owners.cpp devices.cpp float32_ranker.cpp
    float64_ranker.cpp gpu_engine.cpp measurers.cpp multiplier.cpp timed_stream.cpp uploader.cpp)
  target_link_libraries(rsa_gpu PUBLIC rsa_kernels ${CMAKE_DL_LIBS})
else()
  rsa_library(gpu without_cuda.cpp)
endif()
target_link_libraries(rsa_gpu PUBLIC rsa_engine)
