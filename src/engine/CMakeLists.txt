rsa_library(engine pair_sums.cpp)
