#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {

Interval range_of(std::span<const TargetAnalysis> buckets) {
  Interval range = {0, 0};
  for (const TargetAnalysis& bucket : buckets) {
    range = hull(range, bucket.ceiling);
    for (const TargetScore& score : bucket.models)
      range = hull(hull(range, {score.mean, score.mean}), score.interval);
  }
  return range;
}

Figure target_plot(const Look& look, const TargetAnalysis& target, Interval range,
                   const Agreement& spearman) {
  const std::vector<TargetScore> scores = scores_to_draw(target, look.arrangement(spearman).order);
  const double pitch = scores.size() <= 12 ? 22 : 15;
  const double top = -pitch * static_cast<double>(scores.size()) - 6;
  const Axis x = round_axis(range, 400);
  const bool has_ceiling = !std::isnan(target.ceiling.low);

  Svg svg;
  draw_x_axis(svg, x, top,
              fmt::format("Mean Spearman’s ρ with “{}”", shortened(look.result.method.target, 40)));
  if (has_ceiling) {
    const Box band = {x(target.ceiling.low), top, x(target.ceiling.high), 0};
    draw_ceiling(svg, band);
    svg.text({band.centre().x, top - 8}, "noise ceiling", {Anchor::middle, 11, kGrey});
  }
  bool has_tests = false;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const TargetScore& score = scores[i];
    const double y = top + 3 + pitch * (static_cast<double>(i) + 0.5);
    svg.text({-8, y}, look.names[score.model], {Anchor::end, 11});
    if (std::isnan(score.mean)) {
      svg.text({x(0) + 5, y}, "no value", {Anchor::start, 11, kGrey});
      continue;
    }
    const Box bar = {x(std::min(score.mean, 0.0)), y - 0.36 * pitch, x(std::max(score.mean, 0.0)),
                     y + 0.36 * pitch};
    svg.boxes({&bar, 1}, {look.colour_of(score.model), 0.75});
    draw_error_bar(svg, {x(score.interval.low), y}, {x(score.interval.high), y}, {});
    has_tests = has_tests || !std::isnan(score.p_zero);
    svg.text({x.length + 8, y}, marks_of(target, score));
  }
  svg.line({x(0), top}, {x(0), 0});
  const std::string title = bucket_title(spearman);
  svg.heading(x.length / 2, title);

  std::string caption = "Each model’s agreement with the target.";
  if (scores.size() < target.models.size())
    caption += fmt::format(" These are the best {} of {}.", scores.size(), target.models.size());
  if (has_tests) {
    caption +=
        fmt::format(" Error bars are 95% intervals. * is above zero{}, at p ≤ {} uncorrected.",
                    has_ceiling ? " and † below the ceiling" : "", kSignificanceLevel);
  }
  return {svg.finish(title), caption + (has_ceiling ? kCeilingCaption : "")};
}

}  // namespace rsa::report
