#include "cli/factor_options.hpp"

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "io/numbers.hpp"

namespace rsa::cli {
namespace {

double parse_min_gain(const std::string& text) {
  const double share = parse_number(text).value_or(Number{-1}).as_decimal();
  if (share >= 0 && share < 1) return share;
  throw input_error(in_quotes(text) + " is no share of the variance",
                    "give a number from 0 to below 1, such as 0.005");
}

}  // namespace

std::vector<Option> factor_options(FactorOptions& options) {
  const Binding min_gain = {
      .set = [&options](const std::string& text) { options.min_gain = parse_min_gain(text); },
      .initial = fmt::format("{}", options.min_gain)};
  return {{"--factors", "FILE", into(options.factors),
           "A table of the models' properties, with a header such as model,type,dimensions"},
          {"--out", "DIR", into(options.out), "Also write a web page and its figures there"},
          {"--metric", "NAME,...", lists_into(options.metrics),
           "The metrics to rank by, where a dataset has several (default: spearman,3cosadd)"},
          {"--min-gain", "SHARE", min_gain,
           "What a split of the tree must add to R squared: rpart's cp"},
          {"--force", "", into(options.force), "Replace the files of an earlier page"}};
}

}  // namespace rsa::cli
