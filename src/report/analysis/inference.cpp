#include "report/analysis/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "math/distributions.hpp"

namespace rsa {
namespace {

// Counts the subsets of 1..count by their sum. Below 2^53 subsets, doubles count exactly.
double exact_p(std::size_t count, std::size_t v) {
  const std::size_t tail = std::min(v, count * (count + 1) / 2 - v);
  std::vector<double> subsets(tail + 1);
  subsets[0] = 1;
  for (std::size_t rank = 1; rank <= count; ++rank) {
    for (std::size_t sum = tail; sum >= rank; --sum) subsets[sum] += subsets[sum - rank];
  }
  const double in_tail = std::accumulate(subsets.begin(), subsets.end(), 0.0);
  return std::min(1.0, 2 * std::ldexp(in_tail, -static_cast<int>(count)));
}

// `ties` is the sum of t^3 - t over the groups of t equal magnitudes.
double approximate_p(double count, double v, double ties) {
  const double excess = std::abs(v - count * (count + 1) / 4);
  const double variance = count * (count + 1) * (2 * count + 1) / 24 - ties / 48;
  return normal_two_sided(std::max(excess - 0.5, 0.0) / std::sqrt(variance));
}

std::vector<std::size_t> tests_by_p(std::span<const double> p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (!std::isnan(p[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p[i]; });
  return order;
}

}  // namespace

Interval t_interval(const Summary& summary) {
  if (summary.count < 2) return {};
  const auto count = static_cast<double>(summary.count);
  const double margin = t_quantile(0.975, count - 1) * summary.sd / std::sqrt(count);
  return {summary.mean - margin, summary.mean + margin};
}

Interval quartiles(std::vector<double> values) {
  std::ranges::sort(values);
  const auto quartile = [&](std::size_t which) {
    const std::size_t quarters = which * (values.size() - 1);
    return std::lerp(values[quarters / 4], values[(quarters + 3) / 4],
                     static_cast<double>(quarters % 4) / 4);
  };
  return {quartile(1), quartile(3)};
}

SignedRankTest signed_rank_test(std::vector<double> differences) {
  constexpr std::size_t kExactBelow = 50;
  std::erase_if(differences, [](double difference) { return std::isnan(difference); });
  const bool has_zeros = std::erase(differences, 0.0) > 0;
  SignedRankTest test = {.count = differences.size()};
  if (test.count == 0) return test;

  const auto magnitude = [](double difference) { return std::abs(difference); };
  std::ranges::sort(differences, {}, magnitude);
  double ties = 0;
  for (auto first = differences.begin(); first != differences.end();) {
    const auto end = std::ranges::upper_bound(differences, magnitude(*first), {}, magnitude);
    const auto equal = static_cast<double>(end - first);
    const double rank = static_cast<double>(first - differences.begin()) + (equal + 1) / 2;
    ties += equal * equal * equal - equal;
    for (; first != end; ++first) test.v += *first > 0 ? rank : 0;
  }
  test.exact = test.count < kExactBelow && ties == 0 && !has_zeros;
  test.p = test.exact ? exact_p(test.count, static_cast<std::size_t>(test.v))
                      : approximate_p(static_cast<double>(test.count), test.v, ties);
  return test;
}

std::vector<double> holm(std::span<const double> p) {
  const std::vector<std::size_t> order = tests_by_p(p);
  std::vector<double> corrected(p.size(), kUndefined);
  double highest = 0;
  std::size_t remaining = order.size();
  for (const std::size_t i : order) {
    highest = std::max(highest, static_cast<double>(remaining--) * p[i]);
    corrected[i] = std::min(highest, 1.0);
  }
  return corrected;
}

std::vector<double> benjamini_hochberg(std::span<const double> p) {
  const std::vector<std::size_t> order = tests_by_p(p);
  std::vector<double> corrected(p.size(), kUndefined);
  double lowest = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const std::size_t i = order[rank - 1];
    lowest = std::min(lowest, p[i] * static_cast<double>(order.size()) / static_cast<double>(rank));
    corrected[i] = lowest;
  }
  return corrected;
}

WordDraws word_draws(const Samples& samples) {
  std::unordered_map<std::uint32_t, std::size_t> counts;
  for (const std::uint32_t id : samples.word_ids) ++counts[id];
  std::size_t squares = 0;
  for (const auto& [id, count] : counts) squares += count * count;
  return {counts.size(),
          static_cast<double>(squares) / static_cast<double>(samples.word_ids.size())};
}

TestSummary summarise_tests(std::vector<double> p) {
  std::erase_if(p, [](double value) { return std::isnan(value); });
  if (p.empty()) return {};
  const std::size_t significant =
      std::ranges::count_if(p, [](double value) { return value <= kSignificanceLevel; });
  return {p.size(), significant, summarise(p).median, std::ranges::max(p)};
}

double nominal_p(double rho, std::size_t cells) {
  if (std::isnan(rho) || cells < 3) return kUndefined;
  if (std::abs(rho) >= 1) return 0;
  const auto freedom = static_cast<double>(cells - 2);
  return t_two_sided(rho * std::sqrt(freedom / ((1 - rho) * (1 + rho))), freedom);
}

}  // namespace rsa
