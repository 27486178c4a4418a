#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rsa/result.hpp"

namespace rsa::test {

using Rho = std::function<double(double sample, double a, double b)>;

/// A bucket of disjoint samples of ten words. `rho` is asked for a < b.
inline void add_bucket(Result& result, const std::string& name, std::size_t samples,
                       const Rho& rho) {
  BucketResult& bucket = result.buckets.emplace_back();
  bucket.samples.bucket = name;
  bucket.samples.pool = "some words";
  bucket.samples.sample_size = 10;
  bucket.samples.pool_size = samples * 10;
  for (std::size_t i = 0; i < samples * 10; ++i) {
    bucket.samples.word_ids.push_back(static_cast<std::uint32_t>(result.words.size()));
    result.words.push_back("w" + std::to_string(result.words.size()));
  }
  const std::size_t models = result.models.size();
  for (std::size_t sample = 0; sample < samples; ++sample) {
    for (std::size_t cell = 0; cell < models * models; ++cell) {
      const auto [a, b] = std::minmax({cell / models, cell % models});
      bucket.spearman.push_back(a == b ? 1
                                       : rho(static_cast<double>(sample), static_cast<double>(a),
                                             static_cast<double>(b)));
    }
  }
}

/// The pairs' means are 0.5, 0.625 and 0.75 in high-freq, which has one sample, and 0.125, 0.375
/// and 0.625 in low-freq, whose two samples lie 0.125 to either side.
inline Result small_result(std::vector<std::string> models = {"A", "B", "C"}) {
  Result result;
  result.models = std::move(models);
  result.provenance.inputs = {{"a.txt", 10}, {"b.txt", 11}, {"c.txt", 12}};
  add_bucket(result, "high-freq", 1, [](double, double a, double b) { return (3 + a + b) / 8; });
  add_bucket(result, "low-freq", 2,
             [](double sample, double a, double b) { return (sample + a + b - 1) / 4; });
  return result;
}

}  // namespace rsa::test
