#include "compare/measures/table.hpp"

#include <algorithm>
#include <array>

#include "compare/measures/cka.hpp"
#include "compare/measures/debiased_cka.hpp"
#include "compare/measures/kendall.hpp"
#include "compare/measures/knn.hpp"
#include "compare/measures/linear_cka.hpp"
#include "compare/measures/pearson.hpp"
#include "compare/measures/procrustes.hpp"
#include "compare/measures/rho_a.hpp"
#include "compare/measures/spearman.hpp"
#include "compare/measures/spearman_bound.hpp"
#include "compare/measures/spearman_p.hpp"
#include "compare/measures/spearman_partial.hpp"
#include "compare/measures/spearman_se.hpp"
#include "compare/measures/svcca.hpp"
#include "compare/measures/words_used.hpp"

namespace rsa {
namespace {

// Frozen: journals store the values in this order, so a new row goes last.
constexpr std::array kMeasures = {
    measures::kSpearman,
    measures::kPearson,
    measures::kKendall,
    measures::kRhoA,
    measures::kCka,
    measures::kKnn,
    measures::kSpearmanPartial,
    measures::kSpearmanP,
    measures::kSpearmanBound,
    measures::kLinearCka,
    measures::kDebiasedCka,
    measures::kProcrustes,
    measures::kSvcca,
    measures::kSpearmanSe,
    measures::kWordsUsed,
};

}  // namespace

std::span<const Measure> all_measures() { return kMeasures; }

const Measure* find_measure(std::string_view name) {
  const auto* const found = std::ranges::find(kMeasures, name, &Measure::name);
  return found == kMeasures.end() ? nullptr : found;
}

std::vector<Measure> measures_of(const Method& method) {
  std::vector<Measure> held;
  for (const Measure& measure : kMeasures) {
    if (measure.is_spearman() || std::ranges::count(method.measures, measure.name) > 0) {
      held.push_back(measure);
    }
  }
  return held;
}

WantedStatistics statistics_for(const Method& method) {
  WantedStatistics wanted = {.per_word = method.per_word, .target = method.target_models};
  for (const Measure& measure : measures_of(method)) {
    if (measure.needs != nullptr) measure.needs(method, wanted);
  }
  return wanted;
}

}  // namespace rsa
