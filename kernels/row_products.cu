#include "kernels/ordered_product.hpp"
#include "kernels/row_products.hpp"
#include "kernels/warp.hpp"

namespace rsa::kernels {
namespace {

using Product = OrderedProduct<double>;

// A job for each blockIdx.z.
__global__ void __launch_bounds__(kThreads) multiply_job(const RowProduct* jobs) {
  const RowProduct job = jobs[blockIdx.z];
  const bool is_symmetric =
      job.rows.values == job.others.values && job.rows.size == job.others.size;
  if (is_symmetric && blockIdx.x < blockIdx.y) return;
  Product::write(job.rows, job.others, 1, job.cells, job.stride);
  if (!is_symmetric || blockIdx.x == blockIdx.y) return;
  __syncthreads();
  for (int cell = threadIdx.x; cell < Product::kPatch * Product::kPatch; cell += kThreads) {
    const std::size_t i = blockIdx.y * Product::kPatch + cell % Product::kPatch;
    const std::size_t j = blockIdx.x * Product::kPatch + cell / Product::kPatch;
    if (j < job.rows.size) job.cells[j * job.stride + i] = job.cells[i * job.stride + j];
  }
}

// A warp takes a row of job blockIdx.y.
__global__ void square_row(const RowSquares* jobs) {
  const RowSquares job = jobs[blockIdx.y];
  const std::size_t i = warp_number();
  if (i >= job.rows.size) return;
  const double* const row = job.rows.values + i * job.rows.dim;
  double sum = 0;
  for (std::uint32_t k = lane(); !job.is_gram && k < job.rows.dim; k += kLanes) {
    sum = fma(row[k], row[k], sum);
  }
  sum = warp_sum(sum);
  if (leads_warp()) job.squares[i] = job.is_gram ? row[i] : sum;
}

// A block takes a row.
__global__ void copy_scaled_row(const ScaledRow* rows, std::uint32_t length, double* out) {
  const ScaledRow row = rows[blockIdx.x];
  for (std::uint32_t k = threadIdx.x; k < length; k += kThreads) {
    out[std::size_t{blockIdx.x} * length + k] = row.numbers[k] * row.factor;
  }
}

constexpr std::uint32_t kModelsAtOnce = 4;

// One row of the shifted Gram matrices of kModelsAtOnce models. The last model fills them up.
class HollowRows {
 public:
  __device__ HollowRows(const HollowSums& job, std::uint32_t first_model, std::uint32_t row) {
#pragma unroll
    for (std::uint32_t i = 0; i < kModelsAtOnce; ++i) {
      const GramBand band = job.bands[min(first_model + i, job.models - 1)];
      cells_[i] = band.cells + std::size_t{band.is_whole ? row : row % kBandRows} * job.words;
      shifts_[i] = band.shifts;
      own_[i] = band.shifts[row];
    }
  }

  __device__ void read(std::uint32_t column, double (&cells)[kModelsAtOnce]) const {
#pragma unroll
    for (std::uint32_t i = 0; i < kModelsAtOnce; ++i) {
      cells[i] = __ldg(cells_[i] + column) + (own_[i] + __ldg(shifts_[i] + column));
    }
  }

 private:
  const double* cells_[kModelsAtOnce];
  const double* shifts_[kModelsAtOnce];
  double own_[kModelsAtOnce];
};

// A warp takes a row of the band, for the models at blockIdx.y and those at blockIdx.z.
__global__ void __launch_bounds__(kThreads) add_hollow_row(HollowSums job, std::uint32_t top) {
  const std::uint32_t row = top + warp_number();
  if (row >= job.words || blockIdx.z < blockIdx.y) return;
  const std::uint32_t first_a = blockIdx.y * kModelsAtOnce;
  const std::uint32_t first_b = blockIdx.z * kModelsAtOnce;
  const HollowRows rows_a(job, first_a, row);
  const HollowRows rows_b(job, first_b, row);
  double sums[kModelsAtOnce * kModelsAtOnce] = {};
  for (std::uint32_t column = row + 1 + lane(); column < job.words; column += kLanes) {
    double a[kModelsAtOnce];
    double b[kModelsAtOnce];
    rows_a.read(column, a);
    rows_b.read(column, b);
#pragma unroll
    for (std::uint32_t i = 0; i < kModelsAtOnce * kModelsAtOnce; ++i) {
      sums[i] = fma(a[i / kModelsAtOnce], b[i % kModelsAtOnce], sums[i]);
    }
  }

  double own = 0;  // Lane i gets sum i.
#pragma unroll
  for (std::uint32_t i = 0; i < kModelsAtOnce * kModelsAtOnce; ++i) {
    const double sum = warp_sum(sums[i]);
    if (lane() == i) own = sum;
  }
  const std::uint32_t a = first_a + lane() / kModelsAtOnce;
  const std::uint32_t b = first_b + lane() % kModelsAtOnce;
  if (lane() < kModelsAtOnce * kModelsAtOnce && a <= b && b < job.models) {
    job.sums[(std::size_t{warp_number()} * job.models + a) * job.models + b] += own;
  }
}

// A thread takes a pair.
__global__ void total_hollow_rows(double* sums, std::size_t pairs) {
  const std::size_t pair = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (pair >= pairs) return;
  double total = 0;
  for (std::uint32_t row = 0; row < kBandRows; ++row) total += sums[row * pairs + pair];
  sums[pair] = total;
}

}  // namespace

cudaError_t multiply_each(const Jobs<RowProduct>& jobs, cudaStream_t stream) {
  const Launcher::Grid grid = Product::grid(
      jobs.greatest([](const RowProduct& job) { return job.rows.size; }),
      jobs.greatest([](const RowProduct& job) { return job.others.size; }), jobs.count());
  return Launcher(stream).run(multiply_job, grid, jobs.on_card).status();
}

cudaError_t square_each(const Jobs<RowSquares>& jobs, cudaStream_t stream) {
  const unsigned rows = jobs.greatest([](const RowSquares& job) { return job.rows.size; });
  return Launcher(stream).run(square_row, warp_for_each(rows, jobs.count()), jobs.on_card).status();
}

cudaError_t copy_scaled(const Jobs<ScaledRow>& rows, std::uint32_t length, double* out,
                        cudaStream_t stream) {
  return Launcher(stream)
      .run(copy_scaled_row, {dim3(rows.count())}, rows.on_card, length, out)
      .status();
}

cudaError_t add_hollow_products(const HollowSums& job, std::uint32_t top, cudaStream_t stream) {
  const auto tiles = static_cast<unsigned>(divide_up(job.models, kModelsAtOnce));
  return Launcher(stream)
      .run(add_hollow_row, {dim3(kBandRows / kWarpsPerBlock, tiles, tiles)}, job, top)
      .status();
}

cudaError_t total_hollow_products(const HollowSums& job, cudaStream_t stream) {
  const std::size_t pairs = std::size_t{job.models} * job.models;
  return Launcher(stream).run(total_hollow_rows, thread_for_each(pairs), job.sums, pairs).status();
}

}  // namespace rsa::kernels
