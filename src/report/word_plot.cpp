#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/by_frequency.hpp"
#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

// More dots than this show nothing further, and weigh a page down.
constexpr std::size_t kMostWordDots = 2500;

}  // namespace

Figure word_plot(const Result& result, const BucketWords& bucket) {
  WordScatter scatter = words_by_frequency(result, bucket);
  std::vector<Dot>& dots = scatter.dots;
  if (dots.empty()) return {"", scatter.why_none};
  const bool by_rank = scatter.by_rank;
  const auto [rarest, commonest] = std::ranges::minmax(dots, {}, &Dot::log_frequency);
  const Axis x = log_axis({rarest.log_frequency, commonest.log_frequency}, 560);
  const double room = 0.04 * (dots.front().mean - dots.back().mean);  // For the names.
  const Axis y = round_axis(
      {std::max(dots.back().mean - room, -1.0), std::min(dots.front().mean + room, 1.0)}, -380);
  const auto at = [&](const Dot& dot) { return Point{x(dot.log_frequency), y(dot.mean)}; };
  std::vector<Label> labels;
  labels.reserve(scatter.ends.size());
  for (const Dot& dot : scatter.ends)
    labels.push_back({at(dot), shortened(result.words[dot.word], 24)});

  Svg svg;
  draw_x_axis(
      svg, x, y.length,
      by_rank ? "Frequency rank of the word (1 is the most frequent)" : "Count of the word");
  draw_y_axis(svg, y, x.length, "The word’s mean Spearman’s ρ over pairs");
  const std::string title = fmt::format("Agreement on each word, bucket “{}”",
                                        shortened(bucket.bucket->samples.bucket, 40));
  svg.text({x.length / 2, y.length - 14}, title, {Anchor::middle});
  std::ranges::stable_sort(dots, {}, &Dot::log_frequency);
  const std::size_t shown = std::min(dots.size(), kMostWordDots);
  const bool few = shown <= 300;
  for (std::size_t i = 0; i < shown; ++i) {
    svg.dot(at(dots[i * dots.size() / shown]), few ? 2.4 : 1.6, {kBlue, few ? 0.5 : 0.3});
  }
  std::vector<Point> line(scatter.trend.size());
  std::ranges::transform(scatter.trend, line.begin(), at);
  if (!line.empty()) svg.path(line, {kVermilion, 2.5});
  draw_labels(svg, labels, {2, y.length, x.length + 40, -2});
  for (const Label& label : labels) svg.dot(label.point, 2.6, {kInk});

  std::string caption = "Each dot is a word";
  if (shown < dots.size()) {
    caption += fmt::format(": {} of {}, taken evenly in order of frequency", shown, dots.size());
  }
  caption += ". The highest and the lowest are named.";
  if (!line.empty()) caption += " The line joins the medians of all words in bands of frequency.";
  if (dots.size() < bucket.words.size()) {
    caption += fmt::format(" Left out for lack of a value or a frequency: {}.",
                           bucket.words.size() - dots.size());
  }
  if (by_rank) caption += kRanksCaption;
  return {svg.finish(title), caption};
}

}  // namespace rsa::report
