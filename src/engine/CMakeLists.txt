rsa_library(engine distinct_rows.cpp engine.cpp kendall.cpp level_sums.cpp mantel.cpp operands.cpp
  pair_sums.cpp row_loops.cpp)
