#pragma once

// A pair with a partial model is compared on the words that both have, just as if those were the
// sample. So a sample falls into parts, one for each distinct set of such words, which an engine
// compares one by one. Without a partial model, it is its own only part.

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tasks/study/checkpoint.hpp"
#include "tasks/study/planned_study.hpp"

namespace rsa {

/// About how many parts the study's samples have, and one at least.
std::size_t likely_parts(const PlannedStudy& study);

/// The parts of some samples, numbered in one row, sample after sample.
class SampleParts {
 public:
  /// `study` outlives it.
  SampleParts(const PlannedStudy& study, std::span<const std::size_t> samples);

  std::size_t size() const { return parts_.size(); }
  /// The number of the part's sample in the study.
  std::size_t sample_of(std::size_t part) const { return samples_[parts_[part].sample].number; }
  std::size_t words(std::size_t part) const { return parts_[part].words; }
  SampleSubset subset(std::size_t part) const;

  /// Gives the part's sample once that has all its parts.
  std::optional<Outcome> join(std::size_t part, const Comparison& comparison);
  /// Of the samples that have no part, since no model has enough of their words.
  std::vector<Outcome> without_parts() const;

  /// Warns of the pairs that have too few words in common for any value.
  void warn_of_short_pairs(Observer& observer) const;

 private:
  using WordMask = std::vector<bool>;  // For each word of a sample.
  using Indices = std::pair<std::size_t, std::size_t>;

  // The models that have the same words of a sample.
  struct Cohort {
    WordMask has;
    std::vector<std::size_t> models;
  };
  struct ShortPairs {
    Indices cohorts;
    std::size_t words = 0;
  };
  struct Sample {
    std::size_t number = 0;
    std::vector<Cohort> cohorts = {};
    std::vector<ShortPairs> too_short = {};
    std::size_t parts_left = 0;
  };
  struct Part {
    std::size_t sample = 0;  // Its place in `samples_`.
    WordMask has;
    std::size_t words = 0;
    std::vector<Indices> cohorts;  // Each two that have just these words in common.
  };

  struct Begun {
    Outcome outcome;
    SampleStatistics of_target = {};
  };

  std::vector<Cohort> cohorts_of(std::size_t number) const;
  void split(std::size_t place);
  // Calls visit(a, b) for the models a <= b of which each cohort has one.
  template <class Visit>
  static void for_each_pair(const Sample& sample, Indices cohorts, Visit visit);
  Outcome blank(const Sample& sample) const;
  void copy_pair(const Part& part, const BucketResult& from, Indices pair, BucketResult& to) const;
  Outcome completed(Outcome outcome, const SampleStatistics& statistics) const;

  const PlannedStudy& study_;
  std::vector<Sample> samples_;
  std::vector<Part> parts_;
  std::map<std::size_t, Begun> begun_;  // By the sample's place.
};

}  // namespace rsa
