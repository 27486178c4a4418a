rsa_library(results checksum.cpp descriptor.cpp group_reader.cpp labelled_group.cpp output_file.cpp
  read_result.cpp result_file.cpp statistics.cpp)
target_link_libraries(rsa_results PUBLIC rsa_core PRIVATE rsa_hdf5)
