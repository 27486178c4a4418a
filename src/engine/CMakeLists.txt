rsa_library(engine distinct_rows.cpp engine.cpp operands.cpp pair_sums.cpp row_loops.cpp)
