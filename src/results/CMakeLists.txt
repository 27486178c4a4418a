rsa_library(results labelled_group.cpp output_file.cpp result_file.cpp statistics.cpp)
target_link_libraries(rsa_results PUBLIC rsa_core PRIVATE rsa_hdf5)
