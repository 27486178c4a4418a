#pragma once

// Float64 products for the measures of rows. Each sum has one order, whatever else is launched.

#include <cstddef>
#include <cstdint>

#include "kernels/cross_product.hpp"
#include "kernels/jobs.hpp"

namespace rsa::kernels {

/// Each of `rows` times each of `others`. If they are the same, half of the cells are copies.
struct RowProduct {
  DenseRows<double> rows;
  DenseRows<double> others;
  double* cells;
  std::size_t stride;
};

cudaError_t multiply_each(const Jobs<RowProduct>& jobs, cudaStream_t stream);

struct RowSquares {
  DenseRows<double> rows;
  bool is_gram = false;  ///< Then they are its diagonal.
  double* squares = nullptr;
};

/// Writes each row's squared length.
cudaError_t square_each(const Jobs<RowSquares>& jobs, cudaStream_t stream);

struct ScaledRow {
  const double* numbers;
  double factor;
};

/// Writes the rows one after another.
cudaError_t copy_scaled(const Jobs<ScaledRow>& rows, std::uint32_t length, double* out,
                        cudaStream_t stream);

/// Gram matrices are summed in bands of that many rows.
inline constexpr std::uint32_t kBandRows = 64;

/// One model's band, whose rows are as long as the matrix's. Only cells above the diagonal are
/// read.
struct GramBand {
  const double* cells;
  bool is_whole;         ///< The cells are those of the whole matrix.
  const double* shifts;  ///< See hollow_shifts().
};

struct HollowSums {
  const GramBand* bands;
  std::uint32_t models;
  std::uint32_t words;
  double* sums;  ///< [kBandRows, model, model] for a <= b, starting as zero.
};

/// Adds the products of the shifted cells of the band from row `top` on.
cudaError_t add_hollow_products(const HollowSums& job, std::uint32_t top, cudaStream_t stream);

/// After the last band, leaves the totals in the first [model, model].
cudaError_t total_hollow_products(const HollowSums& job, cudaStream_t stream);

}  // namespace rsa::kernels
