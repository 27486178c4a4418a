find_package(FastFloat REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MODELS REQUIRED IMPORTED_TARGET libhwy libisal libxxhash)

rsa_library(models
  index.cpp
  open_model.cpp
  formats/npy.cpp
  formats/npy_header.cpp
  formats/text.cpp
  formats/vocabulary.cpp
  formats/word2vec_binary.cpp
  io/file.cpp
  io/gzip.cpp
  io/reader.cpp
  io/source.cpp
  text/layout.cpp
  text/numbers.cpp
  text/row_splitter.cpp
  text/scan.cpp
  vectors/dense.cpp
  vectors/number_type.cpp
  vectors/records.cpp
  vectors/spilled.cpp)
target_link_libraries(rsa_models PUBLIC rsa_core PRIVATE FastFloat::fast_float PkgConfig::MODELS)
