rsa_library(kernels analogy.cu expand.cu pack.cu rank.cu rank_sums.cu sort.cu)
target_sources(rsa_kernels PRIVATE levels.cu permuted_sums.cu word_lines.cu)
target_include_directories(rsa_kernels PUBLIC $<BUILD_INTERFACE:${RSA_ROOT}>)
target_link_libraries(rsa_kernels PUBLIC CUDA::cudart)
