#include "cli/report_options.hpp"

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "io/numbers.hpp"

namespace rsa::cli {
namespace {

report::ModelOrder parse_order(const std::string& text) {
  if (text == "tree") return report::ModelOrder::tree;
  if (text == "list") return report::ModelOrder::list;
  if (text == "bucket") return report::ModelOrder::bucket;
  throw input_error(in_quotes(text) + " is no order of models", "give tree, list or bucket");
}

Interval parse_scale(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const auto low = parse_number(text.substr(0, colon));
  const auto high = parse_number(text.substr(std::min(colon + 1, text.size())));
  if (low && high) {
    const Interval scale = {low->as_decimal(), high->as_decimal()};
    if (scale.low >= -1 && scale.high <= 1 && scale.high - scale.low > 1e-9) return scale;
  }
  throw input_error(in_quotes(text) + " is no range of colours",
                    "give two rising numbers from -1 to 1, such as 0:0.5");
}

}  // namespace

std::vector<Option> report_options(ReportOptions& options) {
  report::Contents& contents = options.contents;
  const Binding order = {
      .set = [&contents](const std::string& text) { contents.look.order = parse_order(text); },
      .initial = "tree"};
  const Binding scale = {
      .set = [&contents](const std::string& text) { contents.look.scale = parse_scale(text); }};
  return {
      {"result", "RESULT", into(options.result), "The result of a run"},
      {"--out", "DIR", into(options.out), "The folder to write to, made if need be"},
      {"--measure", "NAME,...", lists_into(contents.measures),
       "The measures to show in full, or 'all' (default: spearman)"},
      {"--order", "tree|list|bucket", order,
       "The models' order: by one tree for all figures, as listed, or by each bucket's own tree"},
      {"--scale", "LOW:HIGH", scale,
       "The values that the colours span (default: those of all the figures)"},
      {"--layers", "GROUP,...", lists_into(contents.layers),
       "The groups to draw layer by layer: a heat map of every two, and curves (default: up "
       "to four)"},
      {"--against", "NAME,...", lists_into(contents.against),
       "The models or groups that those curves compare with (default: those that are no "
       "layers)"},
      {"--no-csv", "", into(contents.no_csv),
       "Leave out the CSV files, which grow with the square of the models"},
      {"--force", "", into(options.force), "Replace the files of an earlier report"}};
}

}  // namespace rsa::cli
