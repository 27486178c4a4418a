# The whole library: this is the target that programs link.
rsa_library(study checkpoint.cpp each_model.cpp input_checks.cpp inputs.cpp machine.cpp merge.cpp
  method.cpp model_watch.cpp planned_rows.cpp stored_counts.cpp study.cpp timings.cpp
  whole_pools.cpp word_facts.cpp)
target_link_libraries(rsa_study PUBLIC rsa_core
  PRIVATE rsa_engine rsa_models rsa_plan rsa_results rsa_run rsa_tables rsa_whole)
set_source_files_properties(study.cpp PROPERTIES
  COMPILE_DEFINITIONS RSA_VERSION="${PROJECT_VERSION}")
