#include "compare/row_steps.hpp"

#include <algorithm>
#include <numeric>

#include "compare/pair_matrix.hpp"

namespace rsa {

double trace_of(std::span<const double> squares) {
  return std::reduce(squares.begin(), squares.end());
}

std::vector<double> hollow_shifts(std::span<const double> squares) {
  const auto n = static_cast<double>(squares.size());
  const double common = trace_of(squares) / (2 * (n - 1));
  std::vector<double> shifts(squares.begin(), squares.end());
  for (double& shift : shifts) shift = (shift - common) / (n - 2);
  return shifts;
}

double diagonal_part(std::span<const double> squares, std::span<const double> other_squares) {
  const auto n = static_cast<double>(squares.size());
  const double diagonals =
      std::transform_reduce(squares.begin(), squares.end(), other_squares.begin(), 0.0);
  return (n * diagonals - trace_of(squares) * trace_of(other_squares) / (n - 1)) / (n - 2);
}

void set_from_hollow_sums(std::span<const std::vector<double>> squares,
                          std::span<const double> above, RowStatistics& statistics) {
  const std::size_t count = squares.size();
  const auto hollow = [&](std::size_t a, std::size_t b) { return 2 * above[a * count + b]; };
  // This way round nothing cancels, whereas the hollow sum may be a tiny part of the whole.
  statistics.gram_products = symmetric(count, [&](std::size_t a, std::size_t b) {
    if (squares[a].empty() || squares[b].empty()) return 0.0;
    return std::max(0.0, hollow(a, b) + diagonal_part(squares[a], squares[b]));
  });

  // Nothing is left of three words, of one-hot rows, or of rows that are equal but for one.
  const auto is_rounding = [&](std::size_t model) {
    constexpr double kLeastShare = 1e-20;
    return hollow(model, model) <= kLeastShare * statistics.gram_products[model * count + model];
  };
  statistics.hollow_products = symmetric(count, [&](std::size_t a, std::size_t b) {
    return is_rounding(a) || is_rounding(b) ? 0 : hollow(a, b);
  });
}

ComponentChoice choose_components(std::span<const double> variances) {
  constexpr double kLeadingShare = 0.99;
  // Components with so little of the variance together move a nuclear norm by its root at most.
  constexpr double kIdleShare = 1e-13;
  // Rounding mixes two components by about an epsilon over the gap between them.
  constexpr double kLeastGap = 1e-11;

  const double total = trace_of(variances);
  const auto share = [&](std::size_t i) { return i < variances.size() ? variances[i] / total : 0; };
  ComponentChoice choice{.active = variances.size()};
  double held = 0;
  while (held < kLeadingShare) held += share(choice.leading++);
  const double last = share(choice.leading - 1);
  choice.has_close_lead = last - share(choice.leading) < kLeastGap * share(0) ||
                          held - kLeadingShare < kIdleShare ||
                          kLeadingShare - (held - last) < kIdleShare;
  for (double idle = 0; idle + share(choice.active - 1) < kIdleShare;) {
    idle += share(--choice.active);
  }
  return choice;
}

}  // namespace rsa
