rsa_library(whole bins.cpp cpu_tiles.cpp pool_comparison.cpp pool_model.cpp pool_rows.cpp
  $<IF:$<BOOL:${RSA_HAS_CUDA}>,gpu_tiles.cpp,without_cuda.cpp>)
target_link_libraries(rsa_whole PUBLIC rsa_engine PRIVATE rsa_core rsa_cpu rsa_gpu)
