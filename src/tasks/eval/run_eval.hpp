#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tasks/eval/evaluation.hpp"

namespace rsa::eval {

/// As the options of `rsa-gpu eval`. An empty path means none.
struct Options {
  std::filesystem::path models;
  std::vector<std::filesystem::path> more_lists;
  std::filesystem::path tasks;
  std::filesystem::path factors;
  Policy policy;
  bool accept_row_count = false;

  std::string device = "auto";
  std::optional<std::size_t> threads;
  std::optional<std::size_t> memory;

  std::filesystem::path out = "scores.csv";
  std::filesystem::path answers;
  bool force = false;
  std::string program;  ///< Recorded with `command`, to say how the scores were made.
  std::string command;

  /// These follow what the lists name.
  std::vector<ListedModel> given_models;
  std::vector<datasets::Source> given_datasets;
};

struct Findings {
  Evaluation evaluation;
  std::optional<FactorAnalysis> factors;
  std::vector<std::string> written;  ///< The files' paths.
};

/// Reads the lists, scores the models and writes the files, which are all found writable before the
/// work starts. Throws InputError or RunError.
Findings run_eval(const Options& options, Observer& observer);

}  // namespace rsa::eval
