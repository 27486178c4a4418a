find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

rsa_library(core input_error.cpp parallel.cpp utf8.cpp)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
target_link_libraries(rsa_core PUBLIC fmt::fmt PRIVATE TBB::tbb PkgConfig::UTF8PROC)
