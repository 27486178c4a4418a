find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

rsa_library(core delimited.cpp geometry.cpp text_encoding.cpp input_error.cpp parallel.cpp utf8.cpp
  wording.cpp)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
target_link_libraries(rsa_core PUBLIC fmt::fmt PRIVATE TBB::tbb PkgConfig::UTF8PROC)

# Apart from rsa_core, so that the engines build without HDF5.
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
rsa_library(hdf5 hdf5.cpp)
target_link_libraries(rsa_hdf5 PUBLIC hdf5::hdf5 hdf5::hdf5_hl)
