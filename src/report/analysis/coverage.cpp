#include "report/analysis/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "formats/results/coverage.hpp"
#include "report/analysis/analysis.hpp"

namespace rsa {
namespace {

// "48%", or over buckets "31% to 97%". Rounded down, so that 100% is every word.
std::string coverage_text(const Result& result, std::size_t model) {
  double least = kUndefined;
  double most = kUndefined;
  for (const BucketResult& bucket : result.buckets) {
    const double percent = std::floor(100 * coverage_of(result, bucket, model) + 1e-9);
    least = std::fmin(least, percent);
    most = std::fmax(most, percent);
  }
  if (std::isnan(least)) return {};
  return least == most ? fmt::format("{}%", least) : fmt::format("{}% to {}%", least, most);
}

}  // namespace

double coverage_of(const Result& result, const BucketResult& bucket, std::size_t model) {
  const std::vector<double> used =
      series_of({model, model}, values_in(bucket, kWordsUsedName), result.models.size());
  return summarise(used).mean / static_cast<double>(bucket.samples.sample_size);
}

std::string coverage_caution(const Result& result) {
  constexpr std::size_t kMostNamed = 6;
  struct Alike {
    std::string text;
    std::size_t first = 0;
    std::size_t others = 0;
  };
  std::vector<Alike> found;
  for (std::size_t model = 0; model < result.models.size(); ++model) {
    const std::string text = is_partial(result.method, model) ? coverage_text(result, model) : "";
    if (const auto alike = std::ranges::find(found, text, &Alike::text); alike != found.end()) {
      ++alike->others;
    } else if (!text.empty() && text != "100%") {
      found.push_back({text, model});
    }
  }
  if (found.empty()) return {};
  std::vector<std::string> parts;
  parts.reserve(found.size());
  for (const auto& [text, first, others] : found) {
    parts.push_back(fmt::format("{} for {}{}", text, in_quotes(result.models[first]),
                                others > 0 ? fmt::format(" and {} more", others) : ""));
  }
  if (parts.size() > kMostNamed) {
    parts.resize(kMostNamed);
    parts.emplace_back("and so on");
  }
  return fmt::format(
      "Pairs with a partial model use only the words that both have. Its share of the words: {}.",
      comma_list(parts));
}

}  // namespace rsa
