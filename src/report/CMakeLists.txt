rsa_library(report *.cpp)
target_link_libraries(rsa_report PUBLIC rsa_analysis PRIVATE Boost::headers PkgConfig::ISAL)
# Mostly formatting, which takes long to optimise and gains little by it.
target_compile_options(rsa_report PRIVATE $<$<CONFIG:Release>:-O1>)
