find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MODELS REQUIRED IMPORTED_TARGET libarchive libhwy libisal libxxhash)

rsa_library(models
  choice.cpp
  geometry_checks.cpp
  index.cpp
  inspect.cpp
  open_model.cpp
  place.cpp
  formats/fasttext.cpp
  formats/foreign.cpp
  formats/hdf5.cpp
  formats/npy.cpp
  formats/npz.cpp
  formats/safetensors.cpp
  formats/text.cpp
  formats/tokenizer.cpp
  formats/vocabulary.cpp
  formats/word2vec_binary.cpp
  io/archive.cpp
  io/file.cpp
  io/gzip.cpp
  io/json.cpp
  io/plain_text.cpp
  io/reader.cpp
  io/source.cpp
  text/layout.cpp
  text/numbers.cpp
  text/row_splitter.cpp
  text/scan.cpp
  vectors/dense.cpp
  vectors/number_type.cpp
  vectors/records.cpp
  vectors/sparse.cpp
  vectors/spilled.cpp)
target_link_libraries(rsa_models
  PUBLIC rsa_core
  PRIVATE rsa_hdf5 FastFloat::fast_float nlohmann_json::nlohmann_json PkgConfig::MODELS)

# Some builds of xxHash can choose AVX2 at run time, which gives the same hashes sooner.
include(CheckSymbolExists)
block()
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::MODELS)
  check_symbol_exists(XXH3_64bits_dispatch xxh_x86dispatch.h RSA_XXHASH_DISPATCH)
endblock()
if(RSA_XXHASH_DISPATCH)
  set_source_files_properties(index.cpp PROPERTIES COMPILE_DEFINITIONS RSA_XXHASH_DISPATCH)
endif()
# Highway includes this file once for each instruction set.
set_source_files_properties(text/scan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
