rsa_library(engine distinct_rows.cpp operands.cpp pair_sums.cpp row_loops.cpp)
