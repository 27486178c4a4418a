find_package(PkgConfig REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy>=1.0 libhwy-contrib)

rsa_library(cpu analogy_screen.cpp bin_map.cpp cpu_engine.cpp leveller.cpp near_ranks.cpp
  permuted_sums.cpp product.cpp rank_sums.cpp ranker.cpp rsm_builder.cpp sparse_columns.cpp
  word_measures.cpp)
target_link_libraries(rsa_cpu PUBLIC rsa_engine rsa_core PkgConfig::HIGHWAY)
# The register tiles need vectors whose width is known when compiling; SVE machines run NEON.
target_compile_definitions(rsa_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Highway includes a source file once for each instruction set.
set_target_properties(rsa_cpu PROPERTIES UNITY_BUILD OFF)
