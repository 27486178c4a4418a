#include "devices/cuda/row_work.hpp"

#include <utility>

namespace rsa::gpu {

std::vector<std::vector<double>> RowWork::squares(std::vector<kernels::RowSquares> jobs) {
  std::size_t total = 0;
  for (const kernels::RowSquares& job : jobs) total += job.rows.size;
  double* const all = scratch([&](DeviceArena& memory) { return memory.take<double>(total); });
  double* next = all;
  for (kernels::RowSquares& job : jobs) job.squares = std::exchange(next, next + job.rows.size);
  run(&StageTimes::prepare, kernels::square_each, jobs);

  const std::vector<double> found = download(all, total, stream());
  std::vector<std::vector<double>> each;
  for (const kernels::RowSquares& job : jobs) {
    const auto first = found.begin() + (job.squares - all);
    each.emplace_back(first, first + job.rows.size);
  }
  return each;
}

}  // namespace rsa::gpu
