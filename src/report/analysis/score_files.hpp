#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/factors.hpp"
#include "rsa/observer.hpp"

namespace rsa {

struct ScoreSheet {
  std::vector<std::string> models;  ///< As they first come.
  std::vector<DatasetScores> datasets;
};

/// Joins tables with the columns model, dataset and score, and perhaps task and metric, as eval and
/// extrinsic write them. The sections of an analogy dataset are left out. Of a dataset's metrics it
/// keeps the first that `metrics` names, or else the main one. Throws InputError.
ScoreSheet read_score_files(std::span<const std::filesystem::path> files,
                            std::span<const std::string> metrics, Observer* observer = nullptr);

}  // namespace rsa
