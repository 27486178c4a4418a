#pragma once

// A sample's rows less each column's mean, in float64. These are the steps that
// devices/cpu/centred_model.cpp takes on the host. The rows have passed survey_rows().

#include <cstdint>

#include "kernels/launch.hpp"
#include "kernels/row_source.hpp"

namespace rsa::kernels {

/// A sparse model's column is common if over half of the words have it, and rare otherwise.
struct ColumnUses {
  std::uint32_t* words = nullptr;         ///< One for each column, starting as zero.
  std::uint32_t* common = nullptr;        ///< Those columns. They are found in any order,
  std::uint32_t* common_count = nullptr;  ///< and counted here from zero.
};

struct Centring {
  RowSource source;
  std::uint32_t words = 0;
  ColumnUses uses = {};      ///< Unless null, only the common columns are taken, as listed.
  std::uint32_t width = 0;   ///< How many columns are taken.
  double* unit = nullptr;    ///< Starts as zero, and gets the size that is scaled to about 1.
  double* rows = nullptr;    ///< words x width.
  double* turned = nullptr;  ///< width x words, unless null.
};

/// Fills the job's `uses`, from its source alone.
cudaError_t count_uses(const Centring& job, cudaStream_t stream);

cudaError_t centre_columns(const Centring& job, cudaStream_t stream);

/// Makes the Gram matrix of the job's rows that of all its columns, and centres it. `means` is
/// scratch for each word.
cudaError_t add_rare_columns(const Centring& job, double* gram, double* means, cudaStream_t stream);

}  // namespace rsa::kernels
