#include "kernels/jacobi.hpp"

namespace rsa::kernels {
namespace {

// A block takes two groups of rows. It finds their rotations on their small Gram matrix, so that it
// reads the rows only twice.
constexpr std::uint32_t kGroupRows = 16;
constexpr std::uint32_t kBlockRows = 2 * kGroupRows;
constexpr std::uint32_t kStageColumns = 64;
static_assert(kGroupRows * kGroupRows == kThreads);

// Cosines: below the first is rounding, and the sweep that finds none above the second squares
// them.
constexpr double kLeastRotated = 1e-15;
constexpr double kLeastSkewed = 1e-10;

using SmallSquare = double[kBlockRows][kBlockRows + 1];
using RowStage = double[kBlockRows][kStageColumns + 1];

struct Meeting {
  std::uint32_t p;
  std::uint32_t q;
};

// Of a tournament in which each two of an even number meet once, in one round fewer than that.
__device__ Meeting meeting(std::uint32_t players, std::uint32_t round, std::uint32_t table) {
  const std::uint32_t last = players - 1;
  return {(round + last - table) % last, table == 0 ? last : (round + table) % last};
}

RSA_HOST_DEVICE std::uint32_t groups_of(std::uint32_t size) {
  return 2 * static_cast<std::uint32_t>(divide_up(size, kBlockRows));
}

struct Rotation {
  double cosine;
  double sine;

  __device__ void apply(double& p, double& q) const {
    const double old = p;
    p = fma(cosine, old, -sine * q);
    q = fma(sine, old, cosine * q);
  }
};

// The block's rows, of which those beyond the matrix are zero.
class BlockRows {
 public:
  __device__ BlockRows(const JacobiMatrix& matrix, Meeting groups)
      : matrix_(matrix), groups_(groups), least_square_(1e-32 * matrix.trace * matrix.trace) {}

  // Thread (y, x) gets the cells of rows y and y + kGroupRows with x and x + kGroupRows.
  __device__ void multiply(RowStage& stage, SmallSquare& gram) const {
    double sums[4] = {};
    for (std::uint32_t left = 0; left < matrix_.size; left += kStageColumns) {
      load(left, stage);
#pragma unroll 8
      for (std::uint32_t k = 0; k < kStageColumns; ++k) {
#pragma unroll
        for (int i = 0; i < 4; ++i) sums[i] = fma(stage[y(i / 2)][k], stage[x(i % 2)][k], sums[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) gram[y(i / 2)][x(i % 2)] = sums[i];
    __syncthreads();
  }

  __device__ bool has_cosine_over(double least, const SmallSquare& gram) const {
    bool found = false;
#pragma unroll
    for (int i = 0; i < 4; ++i) found = found || exceeds(least, gram, {y(i / 2), x(i % 2)});
    return __syncthreads_or(found) != 0;
  }

  // One sweep over the Gram matrix. Thread (y, x) takes the rows at one table and the columns at
  // another.
  __device__ void find_turn(SmallSquare& gram, SmallSquare& turn) const {
    __shared__ Rotation rotations[kGroupRows];
#pragma unroll
    for (int i = 0; i < 4; ++i) turn[y(i / 2)][x(i % 2)] = y(i / 2) == x(i % 2) ? 1 : 0;
    for (std::uint32_t round = 0; round + 1 < kBlockRows; ++round) {
      const Meeting rows = meeting(kBlockRows, round, y(0));
      const Meeting columns = meeting(kBlockRows, round, x(0));
      if (y(0) == 0) rotations[x(0)] = rotation_for(gram, columns);
      __syncthreads();
      const Rotation down = rotations[y(0)];
      const Rotation across = rotations[x(0)];
      double cells[2][2] = {{gram[rows.p][columns.p], gram[rows.p][columns.q]},
                            {gram[rows.q][columns.p], gram[rows.q][columns.q]}};
#pragma unroll
      for (int i = 0; i < 2; ++i) across.apply(cells[i][0], cells[i][1]);
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        down.apply(cells[0][i], cells[1][i]);
        gram[rows.p][i == 0 ? columns.p : columns.q] = cells[0][i];
        gram[rows.q][i == 0 ? columns.p : columns.q] = cells[1][i];
        down.apply(turn[rows.p][x(i)], turn[rows.q][x(i)]);
      }
      __syncthreads();
    }
  }

  __device__ void apply(const SmallSquare& turn, RowStage& stage) const {
    constexpr int kAcross = kStageColumns / kGroupRows;
    for (std::uint32_t left = 0; left < matrix_.size; left += kStageColumns) {
      load(left, stage);
      double sums[2 * kAcross] = {};
#pragma unroll 8
      for (std::uint32_t k = 0; k < kBlockRows; ++k) {
#pragma unroll
        for (int i = 0; i < 2 * kAcross; ++i) {
          sums[i] = fma(turn[y(i / kAcross)][k], stage[k][x(i % kAcross)], sums[i]);
        }
      }
#pragma unroll
      for (int i = 0; i < 2 * kAcross; ++i) {
        if (double* const cell = find(y(i / kAcross), left + x(i % kAcross))) *cell = sums[i];
      }
    }
  }

 private:
  __device__ static std::uint32_t y(int step) {
    return threadIdx.x / kGroupRows + step * kGroupRows;
  }
  __device__ static std::uint32_t x(int step) {
    return threadIdx.x % kGroupRows + step * kGroupRows;
  }

  // Null outside the matrix.
  __device__ double* find(std::uint32_t own_row, std::uint32_t column) const {
    const std::size_t row =
        (own_row < kGroupRows ? groups_.p : groups_.q) * kGroupRows + own_row % kGroupRows;
    const bool is_inside = row < matrix_.size && column < matrix_.size;
    return is_inside ? matrix_.cells + row * matrix_.size + column : nullptr;
  }

  __device__ void load(std::uint32_t left, RowStage& stage) const {
    constexpr std::uint32_t kRowsAtOnce = kThreads / kStageColumns;
    const std::uint32_t column = threadIdx.x % kStageColumns;
    const std::uint32_t first = threadIdx.x / kStageColumns;
    double numbers[kBlockRows / kRowsAtOnce];
#pragma unroll
    for (std::uint32_t i = 0; i < kBlockRows / kRowsAtOnce; ++i) {
      const double* const cell = find(first + i * kRowsAtOnce, left + column);
      numbers[i] = cell != nullptr ? *cell : 0;
    }
    __syncthreads();
#pragma unroll
    for (std::uint32_t i = 0; i < kBlockRows / kRowsAtOnce; ++i) {
      stage[first + i * kRowsAtOnce][column] = numbers[i];
    }
    __syncthreads();
  }

  __device__ bool exceeds(double cosine, const SmallSquare& gram, Meeting rows) const {
    const double pp = gram[rows.p][rows.p];
    const double qq = gram[rows.q][rows.q];
    const double pq = gram[rows.p][rows.q];
    return rows.p != rows.q && fmin(pp, qq) > least_square_ && pq * pq > cosine * cosine * pp * qq;
  }

  // The least that makes them orthogonal.
  __device__ Rotation rotation_for(const SmallSquare& gram, Meeting rows) const {
    if (!exceeds(kLeastRotated, gram, rows)) return {1, 0};
    const double pq = gram[rows.p][rows.q];
    const double gap = (gram[rows.q][rows.q] - gram[rows.p][rows.p]) / 2;
    const double tangent = pq / (gap + copysign(sqrt(gap * gap + pq * pq), gap));
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    return {cosine, cosine * tangent};
  }

  JacobiMatrix matrix_;
  Meeting groups_;
  double least_square_;
};

// A block for each table of the round along x, and a matrix for each blockIdx.y.
__global__ void __launch_bounds__(kThreads)
    rotate_groups(const JacobiMatrix* matrices, std::uint32_t round) {
  __shared__ RowStage stage;
  __shared__ SmallSquare gram;
  __shared__ SmallSquare turn;
  const JacobiMatrix matrix = matrices[blockIdx.y];
  const std::uint32_t groups = groups_of(matrix.size);
  if (round + 1 >= groups || blockIdx.x >= groups / 2) return;
  const BlockRows rows(matrix, meeting(groups, round, blockIdx.x));
  rows.multiply(stage, gram);
  if (!rows.has_cosine_over(kLeastRotated, gram)) return;
  if (rows.has_cosine_over(kLeastSkewed, gram) && threadIdx.x == 0) *matrix.is_skewed = 1;
  rows.find_turn(gram, turn);
  rows.apply(turn, stage);
}

}  // namespace

cudaError_t sweep_rows(const Jobs<JacobiMatrix>& jobs, cudaStream_t stream) {
  const unsigned groups =
      jobs.greatest([](const JacobiMatrix& job) { return groups_of(job.size); });
  Launcher launcher(stream);
  for (std::uint32_t round = 0; round + 1 < groups; ++round) {
    launcher.run(rotate_groups, {dim3(groups / 2, jobs.count())}, jobs.on_card, round);
  }
  return launcher.status();
}

}  // namespace rsa::kernels
