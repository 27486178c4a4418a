rsa_library(kernels analogy.cu expand.cu pack.cu rank.cu rank_sums.cu sort.cu)
target_include_directories(rsa_kernels PUBLIC $<BUILD_INTERFACE:${RSA_ROOT}>)
target_link_libraries(rsa_kernels PUBLIC CUDA::cudart)
