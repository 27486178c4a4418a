// The CUDA engine's stages, timed with events while one engine compares many copies of a model.

#include <memory>

#include "devices/cuda/gpu_engine.hpp"
#include "stage_case.hpp"
#include "stage_inputs.hpp"
#include "support/matrix_sample.hpp"

namespace rsa::bench {
namespace {

using test::MatrixSample;
using Stage = double StageTimes::*;

struct Variant {
  Stage stage;
  std::size_t copies = 27;
  Geometry geometry = Geometry::cosine;
  MatrixSample::Place place = MatrixSample::Place::card;
  WantedStatistics wanted = {};
};

HeldSample holding(const StageInput& input, std::size_t words, Geometry geometry) {
  Random random(1);
  Matrix rows = input.make(words, input.dim, random);
  // Into the unit ball, for the geometry that always takes float64.
  for (test::Vector& row : rows) test::distort::scale(row, 1.0 / 64);
  HeldSample sample;
  input.make == sparse_rows ? sample.add_sparse(rows)
                            : sample.add(rows, Precision::float32, geometry);
  return sample;
}

// On fewer words, which the reference can afford.
void check(const StageInput& input, Geometry geometry) {
  constexpr std::size_t kWords = 300;
  Random random(2);
  HeldSample sample = holding(input, kWords, geometry);
  sample.add(test::gaussian(kWords, 9, random));
  const PairSums sums = gpu::make_engines(sample.shape(), 1, {})[0]->compare(sample).sums;
  if (test::worst_difference(sums.spearman(), sample.reference()) < 1e-6) return;
  throw std::runtime_error("wrong rho for " + input.name);
}

StageCase timing(const std::string& name, const StageInput& input, const Variant& variant) {
  return {"cuda/" + name, [=]() -> StageCase::Run {
            check(input, variant.geometry);
            const auto sample = std::make_shared<MatrixSample>(
                holding(input, kStageWords, variant.geometry), variant.place);
            StudyShape study = sample->shape();
            study.models.resize(variant.copies, study.models[0]);
            study.wanted = variant.wanted;
            const std::shared_ptr engine =
                std::move(gpu::make_engines(study, 1, {.time_stages = true})[0]);
            return [=] {
              const double before = engine->times().*variant.stage;
              engine->compare(*sample);
              return (engine->times().*variant.stage - before) /
                     static_cast<double>(variant.copies);
            };
          }};
}

// What the wanted statistics add to a stage of rho alone or, without a stage, to its whole time.
StageCase timing_rows(const std::string& name, const StageInput& input, std::size_t copies,
                      const WantedStatistics& wanted, Stage stage = nullptr) {
  return {"cuda/rows/" + name, [=]() -> StageCase::Run {
            const auto sample = std::make_shared<MatrixSample>(
                holding(input, kStageWords, Geometry::cosine), MatrixSample::Place::card);
            StudyShape study = sample->shape();
            study.models.resize(copies, study.models[0]);
            const gpu::EngineOptions options{.time_stages = stage != nullptr};
            const std::shared_ptr plain = std::move(gpu::make_engines(study, 1, options)[0]);
            study.wanted = wanted;
            const std::shared_ptr full = std::move(gpu::make_engines(study, 1, options)[0]);
            const auto time = [=](Engine& engine) {
              const StageTimes before = engine.times();
              const double whole = seconds([&] { engine.compare(*sample); });
              return stage == nullptr ? whole : engine.times().*stage - before.*stage;
            };
            return [=] { return (time(*full) - time(*plain)) / static_cast<double>(copies); };
          }};
}

// check_rows() checks these.
std::vector<StageCase> row_stage_cases(std::span<const StageInput> inputs) {
  const WantedStatistics grams{.gram_products = true};
  const WantedStatistics nuclear{.nuclear_norms = true};
  const WantedStatistics canonical{.canonical_means = true};
  std::vector<StageCase> cases = {
      timing_rows("centring", inputs[0], 27, grams, &StageTimes::prepare),
      timing_rows("gram-matrices", inputs[0], 27, grams, &StageTimes::product),
      timing_rows("gram-pairs", inputs[0], 27, grams, &StageTimes::pairs),
      timing_rows("centring-and-components", inputs[0], 27, canonical, &StageTimes::prepare),
      timing_rows("cross-products", inputs[0], 27, nuclear, &StageTimes::product),
      timing_rows("singular-values", inputs[0], 27, nuclear, &StageTimes::pairs)};
  for (const StageInput& input : inputs) {
    const std::size_t copies = input.dim < kStageWords ? 27 : 4;
    const std::string models = std::to_string(copies) + "x" + input.name;
    cases.push_back(timing_rows("cka/" + models, input, copies, grams));
    cases.push_back(timing_rows("procrustes/" + models, input, copies, nuclear));
    cases.push_back(timing_rows("svcca/" + models, input, copies, canonical));
  }
  return cases;
}

}  // namespace

std::vector<StageCase> gpu_stage_cases() {
  const std::vector<StageInput> wide = product_inputs();
  const Variant in_float64{&StageTimes::product, 27, Geometry::poincare};
  std::vector<StageCase> cases = {timing(
      "upload/300", wide[0], {.stage = &StageTimes::upload, .place = MatrixSample::Place::host})};
  for (const StageInput& input : wide) {
    cases.push_back(timing("prepare/" + input.name, input, {&StageTimes::prepare}));
  }
  for (const StageInput& input : wide) {
    cases.push_back(timing("product/" + input.name, input, {&StageTimes::product}));
  }
  cases.push_back(timing("product/300-float64", wide[0], in_float64));
  for (const StageInput& input : rank_inputs()) {
    cases.push_back(timing("rank/" + input.name, input, {&StageTimes::rank}));
  }
  cases.push_back(
      timing("rank/no-ties-float64", wide[0], {&StageTimes::rank, 27, in_float64.geometry}));
  cases.push_back(timing("pairs/27-models", wide[0], {&StageTimes::pairs}));
  cases.push_back(timing("pairs/270-models", wide[0], {&StageTimes::pairs, 270}));
  cases.push_back(timing("pairs/27-models-with-kendall", wide[0],
                         {.stage = &StageTimes::pairs, .wanted = {.concordance = true}}));
  // Of all replicates together, so that it reads as nanoseconds for each.
  const Variant resampled{.stage = &StageTimes::pairs, .wanted = {.replicates = 1000}};
  cases.push_back(timing("pairs/27-models-with-1000-replicates", wide[0], resampled));
  std::ranges::move(row_stage_cases(wide), std::back_inserter(cases));
  return cases;
}

}  // namespace rsa::bench
