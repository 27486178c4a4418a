rsa_library(run device_choice.cpp workers.cpp)
target_link_libraries(rsa_run PUBLIC rsa_engine PRIVATE rsa_core rsa_cpu rsa_gpu)
