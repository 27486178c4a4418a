#include <numbers>

#include "kernels/block.hpp"
#include "kernels/singular_sums.hpp"

// Step k clears column k - 1 below row k, and row k beyond column k, with Householder's
// reflections. The rest of the matrix takes both in one pass, which also sums what the next step
// needs.

namespace rsa::kernels {
namespace {

constexpr std::uint32_t kPassRows = SingularSum::kBlockRows;
// A square that is far below any rounding here, and safe to divide by.
constexpr double kNoSquare = 1e-200;

// I - weight w w' leaves only the first number of x, where w is x with `extra` added to that.
struct Reflector {
  __device__ Reflector(double first, double square)
      : extra(copysign(sqrt(square), first)),
        weight(square > kNoSquare ? 1 / (extra * (first + extra)) : 0) {}

  double extra;
  double weight;
};

// A block takes a matrix, and finds its reflectors for that step.
__global__ void __launch_bounds__(kThreads)
    find_reflectors(const SingularSum* jobs, std::uint32_t k) {
  const SingularSum job = jobs[blockIdx.x];
  double down_square = 0;
  for (std::uint32_t i = k + threadIdx.x; i < job.rows; i += kThreads) {
    if (k == 0) job.down[i] = 0;
    down_square = fma(job.down[i], job.down[i], down_square);
  }
  down_square = block_sum<kThreads>(down_square);
  const double first = job.down[k];
  const Reflector left(first, down_square);

  const double* const row = job.cells + std::size_t{k} * job.columns;
  const std::size_t blocks = k == 0 ? 0 : divide_up(job.rows, kPassRows);
  double square = 0;
  double overlap = 0;
  for (std::uint32_t j = k + threadIdx.x; j < job.columns; j += kThreads) {
    double sum = left.extra * row[j];
#pragma unroll 4
    for (std::size_t block = k / kPassRows; block < blocks; ++block) {
      sum += job.parts[block * job.columns + j];
    }
    const double taken = left.weight * sum;
    const double number = fma(-(first + left.extra), taken, row[j]);
    job.taken[j] = taken;
    job.across[j] = number;
    square = fma(number, number, square);
    overlap = fma(number, taken, overlap);
  }
  square = block_sum<kThreads>(square);
  overlap = block_sum<kThreads>(overlap);
  if (threadIdx.x != 0) return;

  const Reflector right(job.across[k], square);
  job.across[k] += right.extra;
  job.across[job.columns] = right.weight;
  job.across[job.columns + 1] = fma(right.extra, job.taken[k], overlap);
  job.squares[2 * k] = square;
  job.squares[k > 0 ? 2 * k - 1 : 2 * job.rows - 1] = down_square;  // Nothing follows the last.
}

// A block takes kPassRows rows of matrix blockIdx.y, as far as they lie below row k.
__global__ void __launch_bounds__(kThreads, 4)
    reflect_rest(const SingularSum* jobs, std::uint32_t k) {
  __shared__ double of_taken[kPassRows];
  __shared__ double of_across[kPassRows];
  __shared__ double next_down[kPassRows];
  const SingularSum job = jobs[blockIdx.y];
  const std::uint32_t block = (k + 1) / kPassRows + blockIdx.x;
  const std::uint32_t top = block * kPassRows;
  if (top >= job.rows) return;
  const auto is_left = [&](std::uint32_t i) { return top + i > k && top + i < job.rows; };
  double* const cells = job.cells + std::size_t{top} * job.columns;

  for (std::uint32_t i = threadIdx.x / kLanes; i < kPassRows; i += kWarpsPerBlock) {
    if (!is_left(i)) continue;
    const double* const row = cells + i * job.columns;
    double sum = 0;
#pragma unroll 4
    for (std::uint32_t j = k + lane(); j < job.columns; j += kLanes) {
      sum = fma(row[j], job.across[j], sum);
    }
    sum = warp_sum(sum);
    if (!leads_warp()) continue;
    const double down = job.down[top + i];
    const double along = job.across[job.columns] * fma(-down, job.across[job.columns + 1], sum);
    of_taken[i] = -down;
    of_across[i] = -along;
    job.down[top + i] = next_down[i] = fma(-along, job.across[k], fma(-down, job.taken[k], row[k]));
  }
  __syncthreads();

  for (std::uint32_t j = k + 1 + threadIdx.x; j < job.columns; j += kThreads) {
    double column[kPassRows];
#pragma unroll
    for (std::uint32_t i = 0; i < kPassRows; ++i) {
      column[i] = is_left(i) ? cells[i * job.columns + j] : 0;
    }
    const double taken = job.taken[j];
    const double across = job.across[j];
    double sum = 0;
#pragma unroll
    for (std::uint32_t i = 0; i < kPassRows; ++i) {
      if (!is_left(i)) continue;
      const double cell = fma(of_across[i], across, fma(of_taken[i], taken, column[i]));
      cells[i * job.columns + j] = cell;
      sum = fma(next_down[i], cell, sum);
    }
    job.parts[std::size_t{block} * job.columns + j] = sum;
  }
}

// The root of x is 2 / pi times the integral of x / (x + t^2) over t > 0. The pivots of B B' + t^2
// give the sum of those without a subtraction, and by log t the trapezoid rule is right to 1e-12.
// A block takes a matrix, and a thread one t, whose square doubles from each to the next.
__global__ void __launch_bounds__(kThreads) integrate_roots(const SingularSum* jobs, double* sums) {
  const SingularSum job = jobs[blockIdx.x];
  double total = 0;
  for (std::uint32_t i = threadIdx.x; i < 2 * job.rows; i += kThreads) total += job.squares[i];
  total = block_sum<kThreads>(total);
  const double scale = total > kNoSquare ? 1 / total : 0;

  const double point = ldexp(1.0, static_cast<int>(threadIdx.x) - kThreads / 2);
  double excess = point;  // Of a pivot over the diagonal's square.
  double rest = 0;        // The excess, less t^2 times its slope by t^2.
  double sum = 0;
  for (std::uint32_t i = 0; i < job.rows; ++i) {
    const double own = job.squares[2 * i] * scale;
    const double inverse = 1 / (own + excess);
    const double link = job.squares[2 * i + 1] * scale * inverse;
    sum = fma(own + rest, inverse, sum);
    rest = link * inverse * fma(excess, excess, rest * own);
    excess = fma(link, excess, point);
  }
  sum = block_sum<kThreads>(sum * sqrt(point));
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum * sqrt(total) * (std::numbers::ln2 / std::numbers::pi);
}

}  // namespace

cudaError_t sum_singular_values(const Jobs<SingularSum>& jobs, double* sums, cudaStream_t stream) {
  const std::uint32_t rows = jobs.on_host[0].rows;
  Launcher launcher(stream);
  unsigned unfinished = jobs.count();
  for (std::uint32_t k = 0; k < rows; ++k) {
    launcher.run(find_reflectors, {dim3(unfinished)}, jobs.on_card, k);
    while (unfinished > 0 && jobs.on_host[unfinished - 1].rows == k + 1) --unfinished;
    if (unfinished == 0) break;
    const std::size_t blocks = divide_up(rows, kPassRows) - (k + 1) / kPassRows;
    launcher.run(reflect_rest, {dim3(blocks, unfinished)}, jobs.on_card, k);
  }
  return launcher.run(integrate_roots, {dim3(jobs.count())}, jobs.on_card, sums).status();
}

}  // namespace rsa::kernels
