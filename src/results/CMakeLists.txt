rsa_library(results checksum.cpp descriptor.cpp group_reader.cpp journal.cpp labelled_group.cpp
  measure_table.cpp output_file.cpp read_result.cpp result_file.cpp shards.cpp statistics.cpp
  study_facts.cpp)
target_link_libraries(rsa_results PUBLIC rsa_core PRIVATE rsa_hdf5)
