#include <algorithm>
#include <bit>
#include <cstdio>

#include "checks.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "support/matrix_sample.hpp"
#include "support/row_spaces.hpp"

namespace rsa::bench {
namespace {

using test::HeldSample;
using test::Measured;

Measured measured(const StudyShape& shape, const SampleRows& sample,
                  const gpu::EngineOptions& options = {}) {
  const StudyShape study = test::wanting_rows(shape);
  return {study, sample.words(), gpu::make_engines(study, 1, options)[0]->compare(sample)};
}

// The same on every card, and in a simulator.
unsigned bits_of(const Measured& found) {
  std::uint64_t bits = 0;
  for (const test::RowMeasure& measure : test::kRowMeasures) {
    for (const double value : found[measure.name])
      bits = 3 * bits + std::bit_cast<std::uint64_t>(value);
  }
  return static_cast<unsigned>(bits);
}

// Also with the rows on the card, and the least batches.
template <class Error>
bool check(const char* name, const HeldSample& sample, Error error_of) {
  const Measured found = measured(sample.shape(), sample);
  const test::MatrixSample on_card(sample, test::MatrixSample::Place::card);
  const bool same =
      bits_of(measured(on_card.shape(), on_card, {.batch_bytes = 0})) == bits_of(found);
  const double error = error_of(found);
  const bool right = error < 1e-6 && same;
  std::printf("%-28s %12.1e  %08x  %s%s\n", name, error, bits_of(found),
              same ? "the same" : "other bits", right ? "" : "  FAILED");
  return right;
}

bool check_by_reference(const char* name, const HeldSample& sample) {
  return check(name, sample, [&](const Measured& found) {
    double error = 0;
    for (const test::RowMeasure& measure : test::kRowMeasures) {
      error = std::max(error, test::worst_difference(found[measure.name],
                                                     test::reference_values(sample, measure)));
    }
    return error;
  });
}

// One model is narrow, and the other wide.
bool check_known(const char* name, std::size_t words, double decay) {
  const std::size_t components = 3 * words / 10;
  const test::KnownPair pair(words, components, decay);
  return check(name, pair.sample(components, words + 24), [&](const Measured& found) {
    return test::worst_difference(
        {found["linear_cka"][1], found["procrustes"][1], found["svcca"][1]},
        {pair.linear_cka(), pair.procrustes(), pair.svcca()});
  });
}

}  // namespace

bool check_rows(std::size_t words) {
  constexpr std::size_t kFew = 70;  // The references are slow.
  test::Random random(1);
  std::printf("%-28s %12s %9s  %s\n", "measures of rows", "error", "bits", "rows on the card");
  const std::array passed = {
      check_by_reference("narrow, wide and sparse", test::with_an_odd_column(kFew, 1, 0, random)),
      check_by_reference("a huge dimension", test::with_an_odd_column(kFew, 1e5, 0, random)),
      check_by_reference("a huge offset", test::with_an_odd_column(kFew, 1, 1e7, random)),
      check_by_reference("low rank, repeated rows", test::of_low_rank(kFew, random)),
      check_known("variances that fall slowly", words, 0.995),
      check_known("variances that fall fast", words, 0.9)};
  return std::ranges::all_of(passed, std::identity());
}

}  // namespace rsa::bench
