#include "kernels/centred_rows.hpp"
#include "kernels/row.hpp"

namespace rsa::kernels {
namespace {

__device__ bool is_rare(const Centring& job, std::uint32_t column) {
  return job.uses.words[column] <= job.words / 2;
}

// A warp takes a word.
__global__ void count_word_uses(Centring job) {
  if (warp_number() >= job.words) return;
  const Row row(job.source, warp_number());
  for (std::uint32_t i = lane(); i < row.entries(); i += kLanes) {
    const std::uint32_t column = row.column(i);
    if (atomicAdd(job.uses.words + column, 1) == job.words / 2) {
      job.uses.common[atomicAdd(job.uses.common_count, 1)] = column;
    }
  }
}

// That removes any offset without rounding what is left, and all of a constant column. Halves
// cannot overflow. A warp takes a word.
__global__ void take_from_first_row(Centring job) {
  const std::uint32_t word = warp_number();
  if (word >= job.words) return;
  const Row row(job.source, word);
  const Row first(job.source, 0);
  const bool has_rare = job.uses.words != nullptr;
  double greatest = 0;
  for (std::uint32_t k = lane(); k < job.width; k += kLanes) {
    const std::uint32_t column = has_rare ? job.uses.common[k] : k;
    const double half = row.at(column) / 2 - first.at(column) / 2;
    job.rows[std::size_t{word} * job.width + k] = half;
    greatest = fmax(greatest, fabs(half));
  }
  for (std::uint32_t i = lane(); has_rare && i < row.entries(); i += kLanes) {
    if (is_rare(job, row.column(i))) greatest = fmax(greatest, fabs(row.number(i) / 2));
  }
  greatest = across_warp(greatest, Greatest{});
  // The bits of such numbers are in their order.
  if (leads_warp())
    atomicMax(reinterpret_cast<long long*>(job.unit), __double_as_longlong(greatest));
}

constexpr int kColumnsAtOnce = 8;
constexpr int kWordsAtOnce = kThreads / kColumnsAtOnce;

// A block takes kColumnsAtOnce columns.
__global__ void take_from_means(Centring job) {
  __shared__ double sums[kWordsAtOnce][kColumnsAtOnce];
  const std::uint32_t place = threadIdx.x % kColumnsAtOnce;
  const std::uint32_t first = threadIdx.x / kColumnsAtOnce;
  const std::uint32_t column = blockIdx.x * kColumnsAtOnce + place;
  const std::uint32_t words = column < job.width ? job.words : 0;
  const double factor = power_of_two_against(*job.unit);
  double sum = 0;
#pragma unroll 4
  for (std::size_t word = first; word < words; word += kWordsAtOnce) {
    sum += job.rows[word * job.width + column] * factor;
  }
  sums[first][place] = sum;
  __syncthreads();

  double mean = 0;
  for (const auto& part : sums) mean += part[place];
  mean /= job.words;
  for (std::size_t word = first; word < words; word += kWordsAtOnce) {
    double& number = job.rows[word * job.width + column];
    number = number * factor - mean;
    if (job.turned != nullptr) job.turned[std::size_t{column} * words + word] = number;
  }
}

// A rare column has a mean within its spread, so it loses no digits by being centred after the
// product. A warp takes a cell of row blockIdx.y, and its mirror image.
__global__ void add_rare_products(Centring job, double* gram) {
  const std::uint32_t i = blockIdx.y;
  const std::uint32_t j = warp_number();
  if (j < i || j >= job.words) return;
  const bool is_shorter = Row(job.source, i).entries() < Row(job.source, j).entries();
  const Row shorter(job.source, is_shorter ? i : j);
  const Row longer(job.source, is_shorter ? j : i);
  const double factor = power_of_two_against(*job.unit) / 2;
  double sum = 0;
  for (std::uint32_t entry = lane(); entry < shorter.entries(); entry += kLanes) {
    const std::uint32_t column = shorter.column(entry);
    const double other = is_rare(job, column) ? longer.at(column) : 0;
    if (other != 0) sum = fma(shorter.number(entry) * factor, other * factor, sum);
  }
  sum = warp_sum(sum);
  if (!leads_warp()) return;
  gram[std::size_t{j} * job.words + i] = gram[std::size_t{i} * job.words + j] += sum;
}

__device__ double warp_mean(const double* numbers, std::uint32_t count) {
  double sum = 0;
  for (std::uint32_t k = lane(); k < count; k += kLanes) sum += numbers[k];
  return warp_sum(sum) / count;
}

// A warp takes a row, in both of these.
__global__ void find_gram_means(const double* gram, std::uint32_t words, double* means) {
  const std::size_t i = warp_number();
  if (i >= words) return;
  const double mean = warp_mean(gram + i * words, words);
  if (leads_warp()) means[i] = mean;
}

__global__ void take_gram_means(double* gram, std::uint32_t words, const double* means) {
  const std::size_t i = warp_number();
  if (i >= words) return;
  const double overall = warp_mean(means, words);
  for (std::uint32_t j = lane(); j < words; j += kLanes) {
    gram[i * words + j] += overall - (means[i] + means[j]);
  }
}

}  // namespace

cudaError_t count_uses(const Centring& job, cudaStream_t stream) {
  return Launcher(stream).run(count_word_uses, warp_for_each(job.words), job).status();
}

cudaError_t centre_columns(const Centring& job, cudaStream_t stream) {
  Launcher launcher(stream);
  launcher.run(take_from_first_row, warp_for_each(job.words), job);
  if (job.width > 0)
    launcher.run(take_from_means, {dim3(divide_up(job.width, kColumnsAtOnce))}, job);
  return launcher.status();
}

cudaError_t add_rare_columns(const Centring& job, double* gram, double* means,
                             cudaStream_t stream) {
  return Launcher(stream)
      .run(add_rare_products, warp_for_each(job.words, job.words), job, gram)
      .run(find_gram_means, warp_for_each(job.words), gram, job.words, means)
      .run(take_gram_means, warp_for_each(job.words), gram, job.words, means)
      .status();
}

}  // namespace rsa::kernels
