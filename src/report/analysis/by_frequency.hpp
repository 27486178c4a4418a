#pragma once

// Agreement against frequency, as the report and Python draw it. It goes by rank where no counts
// are known.

#include <cstdint>
#include <string>
#include <vector>

#include "report/analysis/analysis.hpp"
#include "report/analysis/word_agreement.hpp"

namespace rsa {

struct Band {
  std::string name;  ///< Of a bucket.
  double log_frequency = 0;
  double mean = 0;
  Interval interval;  ///< As an Estimate's.
};

struct ByFrequency {
  /// Each holds the bands of one kind of word, in order of frequency.
  std::vector<std::vector<Band>> series = {};
  bool by_rank = false;
  std::string why_none = {};
};

ByFrequency buckets_by_frequency(const MeasureAnalysis& analysis);

struct Dot {
  std::uint32_t word = 0;  ///< Its position in Result::words.
  double log_frequency = 0;
  double mean = 0;
};

struct WordScatter {
  std::vector<Dot> dots = {};   ///< The highest mean first.
  std::vector<Dot> ends = {};   ///< The few highest and lowest.
  std::vector<Dot> trend = {};  ///< The medians of bands of frequency, if there are several.
  bool by_rank = false;
  std::string why_none = {};
};

WordScatter words_by_frequency(const Result& result, const BucketWords& bucket);

}  // namespace rsa
