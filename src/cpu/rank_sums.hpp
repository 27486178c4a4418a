#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/pair_sums.hpp"

namespace rsa::cpu {

/// The distance between two models' ranks: room for `cells` and the zeros that follow them.
std::size_t rank_stride(std::size_t cells);

/// Model m's centred ranks start at ranks[m * rank_stride(cells)], with zeros after them up to the
/// next model's. Idle threads help.
PairSums sum_rank_products(const std::int32_t* ranks, std::size_t models, std::size_t cells);

}  // namespace rsa::cpu
