#include <algorithm>

#include "kernels/float64_rsm.hpp"
#include "kernels/gaussian_patch.hpp"
#include "kernels/operand.hpp"
#include "kernels/ordered_product.hpp"

namespace rsa::kernels {
namespace {

// One distinct row's numbers, as they are multiplied.
class Operand {
 public:
  __device__ Operand(const Float64Job& job, std::uint32_t row)
      : Operand(job.survey, job.rsm.choice(), job.survey.first_words[row]) {}

  __device__ const Row& row() const { return row_; }

  __device__ double operator()(std::uint32_t column, double number) const {
    return column < first_column_ ? 0 : offset_(column, number) * gain_;
  }

 private:
  __device__ Operand(const Survey& survey, const OperandChoice& choice, std::uint32_t word)
      : row_(survey.rows, word),
        offset_(survey, survey.scans[word], choice.rule.form, choice.takes_axis),
        gain_(choice.gain),
        first_column_(choice.rule.form == CellForm::lorentz ? 1 : 0) {}

  Row row_;
  Offset offset_;
  double gain_;
  std::uint32_t first_column_;
};

__device__ std::uint32_t rows_to_multiply(const Float64Job& job) {
  return job.products != nullptr && job.rsm.is_wanted() ? job.rsm.plan->distinct_rows : 0;
}

// A warp takes a row of the model blockIdx.y.
__global__ void write_operand(Float64Batch batch) {
  const Float64Job& job = batch.jobs[blockIdx.y];
  if (job.operands == nullptr || warp_number() >= rows_to_multiply(job)) return;
  const Operand operand(job, warp_number());
  double* const out = job.operands + std::size_t{warp_number()} * job.survey.rows.dim;
  operand.row().share([&](std::uint32_t column, double x) { out[column] = operand(column, x); });
}

__global__ void __launch_bounds__(kThreads, 2) multiply_dense(Float64Batch batch) {
  const Float64Job& job = batch.jobs[blockIdx.z];
  if (job.operands == nullptr || blockIdx.x < blockIdx.y) return;
  const DenseRows<double> rows{job.operands, rows_to_multiply(job), job.survey.rows.dim};
  if (is_of_gaussians(job.survey.form)) {
    return write_gaussian_patch(job.survey.form, rows, rows, job.products, job.most_rows);
  }
  OrderedProduct<double>::write(rows, rows, 1, job.products, job.most_rows);
}

// A thread walks along row blockIdx.y and one no earlier, of the model blockIdx.z.
__global__ void multiply_sparse(Float64Batch batch) {
  const Float64Job& job = batch.jobs[blockIdx.z];
  const std::uint32_t other = blockIdx.y + blockIdx.x * kThreads + threadIdx.x;
  if (job.operands != nullptr || other >= rows_to_multiply(job)) return;
  const Operand a(job, blockIdx.y);
  const Operand b(job, other);
  double sum = 0;
  for (std::uint32_t i = 0, j = 0; i < a.row().entries() && j < b.row().entries();) {
    const std::uint32_t own_column = a.row().column(i);
    const std::uint32_t other_column = b.row().column(j);
    if (own_column == other_column) {
      sum = fma(a(own_column, a.row().number(i)), b(own_column, b.row().number(j)), sum);
    }
    i += own_column <= other_column;
    j += other_column <= own_column;
  }
  job.products[std::size_t{blockIdx.y} * job.most_rows + other] = sum;
}

// A thread takes a row of the model blockIdx.y.
__global__ void write_term(Float64Batch batch) {
  const Float64Job& job = batch.jobs[blockIdx.y];
  const std::uint32_t row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= rows_to_multiply(job)) return;
  const CellRule& rule = job.rsm.choice().rule;
  const std::uint32_t word = job.survey.first_words[row];
  double term = term_of(rule, word, job.products[std::size_t{row} * job.most_rows + row]);
  if (rule.form == CellForm::cosine && word == rule.zero_row) term = 1;
  if (rule.form == CellForm::lorentz) term = Row(job.survey.rows, word).at(0);
  job.terms[row] = term;
}

// One thread makes the cell of two distinct rows in CellForm::distance from their differences.
__device__ __noinline__ double distance_cell(const Float64Job& job, std::uint32_t first,
                                             std::uint32_t second) {
  const Row a(job.survey.rows, job.survey.first_words[first]);
  const Row b(job.survey.rows, job.survey.first_words[second]);
  const double scale = job.rsm.plan->common_scale;
  const double gain = job.rsm.choice().gain;
  double squares = 0;
  for (std::uint32_t i = 0, j = 0; i < a.entries() || j < b.entries();) {
    const std::uint32_t own_column = i < a.entries() ? a.column(i) : ~0U;
    const std::uint32_t other_column = j < b.entries() ? b.column(j) : ~0U;
    const double x = own_column <= other_column ? a.number(i++) * scale : 0;
    const double y = other_column <= own_column ? b.number(j++) * scale : 0;
    const double difference = (x - y) * gain;
    squares = fma(difference, difference, squares);
  }
  return -squares / 2;
}

// A warp takes a word's cells with itself and the later words, of the model blockIdx.y.
__global__ void write_cells(Float64Batch batch) {
  const Float64Job& job = batch.jobs[blockIdx.y];
  const std::uint32_t word = warp_number();
  if (word >= batch.words || !job.rsm.is_wanted()) return;
  const CellRule rule = job.rsm.choice().rule;
  double* const cells = job.rsm.cells + first_cell(word, batch.words);
  const auto write = [&](auto value_with) {
    if (leads_warp()) job.rsm.diagonal[word] = value_with(word);
#pragma unroll 2
    for (std::uint32_t other = word + 1 + lane(); other < batch.words; other += kLanes) {
      cells[other - word - 1] = value_with(other);
    }
  };

  if (rule.form == CellForm::given) {
    const Row row(job.survey.rows, word);
    write([&](std::uint32_t other) {
      return rule(row.at(picked_row(job.survey.rows, other)), 0.0, 0.0);
    });
    return;
  }
  const WordScan* const scans = job.survey.scans;
  const std::uint32_t* const rows = job.survey.row_of_word;
  const double* const products = job.products;
  const double* const terms = job.terms;
  const std::size_t stride = job.most_rows;
  const std::uint32_t own = rows[word];
  const double with_itself = rule.same_row(scans[word].original, terms[own]);
  write([&](std::uint32_t other) {
    const std::uint32_t a = min(own, __ldg(rows + other));
    const std::uint32_t b = max(own, __ldg(rows + other));
    if (a == b) return with_itself;
    const double first = __ldg(terms + a);
    const double second = __ldg(terms + b);
    const double value = rule(__ldg(products + a * stride + b), first, second);
    const bool is_lost = rule.form == CellForm::distance && has_cancelled(value, first, second);
    return is_lost ? distance_cell(job, a, b) : value;
  });
}

}  // namespace

cudaError_t write_float64_rsms(const Float64Batch& batch, cudaStream_t stream) {
  Launcher launcher(stream);
  if (const std::uint32_t rows = batch.most_dense_rows; rows > 0) {
    launcher.run(write_operand, warp_for_each(rows, batch.count), batch)
        .run(multiply_dense, OrderedProduct<double>::grid(rows, rows, batch.count), batch);
  }
  if (const std::uint32_t rows = batch.most_sparse_rows; rows > 0) {
    launcher.run(multiply_sparse, {dim3(divide_up(rows, kThreads), rows, batch.count)}, batch);
  }
  if (const std::uint32_t rows = std::max(batch.most_dense_rows, batch.most_sparse_rows);
      rows > 0) {
    launcher.run(write_term, thread_for_each(rows, batch.count), batch);
  }
  return launcher.run(write_cells, warp_for_each(batch.words, batch.count), batch).status();
}

}  // namespace rsa::kernels
