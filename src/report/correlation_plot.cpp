#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/analysis/scaling.hpp"
#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/heat_map.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

// Beyond this many models, printed values would be too small on a page.
constexpr std::size_t kMostWithValues = 30;

double cell_size(std::size_t models) {
  const auto count = static_cast<double>(models);
  if (models > kMostNamedModels) return 800 / count;
  if (models > kMostWithValues) return std::max(kNamePitch, std::floor(600 / count));
  return std::clamp(std::floor(340 / count), 24.0, 48.0);
}

// The grid's top left corner is the origin.
class CorrelationPlot {
 public:
  CorrelationPlot(const Look& look, const Agreement& bucket)
      : look_(look),
        arrangement_(look.arrangement(bucket)),
        means_(in_order(mean_matrix(bucket, look.names.size()), arrangement_.order)) {}

  Figure draw(const Measure& measure, const std::string& title) {
    if (shows_values_) {
      draw_dots_and_values();
    } else {
      draw_cells(svg_, means_.cells(), count_, {cell_, cell_}, look_.scale);
    }
    const bool by_groups = count_ > kMostNamedModels && draw_runs();
    if (!by_groups) draw_names();
    const double right = arrangement_.tree.merges.empty() ? side_ : draw_dendrogram(measure);
    draw_colour_bar(svg_, look_.scale, {right + 24, 0}, std::clamp(side_, 96.0, 240.0),
                    fmt::format("Mean {}", measure.label));
    svg_.heading(side_ / 2, title);
    return {svg_.finish(title), caption(measure, by_groups)};
  }

 private:
  double centre(std::size_t position) const {
    return (static_cast<double>(position) + 0.5) * cell_;
  }

  const std::string& name(std::size_t position) const {
    return look_.names[arrangement_.order[position]];
  }

  std::string caption(const Measure& measure, bool by_groups) const {
    std::string text = fmt::format("Each pair’s mean {} over the samples{}.", measure.label,
                                   shows_values_ ? ", by a dot’s colour and area" : "");
    if (std::ranges::any_of(means_.cells(), [](double mean) { return std::isnan(mean); }))
      text += shows_values_ ? " A cross marks a pair without a value." : kMissingCaption;
    if (by_groups) {
      text += " The strips show the models’ groups.";
    } else if (name_stride(cell_) > 1) {
      text += fmt::format(" One model in {} is named.", name_stride(cell_));
    }
    if (look_.order == ModelOrder::list) return text + " Models are in the list’s order.";
    text += fmt::format(" The tree is average linkage on {}.", look_.tree_title(measure));
    if (arrangement_.tree.order.size() < count_)
      text += " Models that lack values come last, outside it.";
    return text;
  }

  void draw_names() {
    const double size = shows_values_ ? kFontSize : 10;
    for (std::size_t i = 0; i < count_; i += name_stride(cell_)) {
      svg_.text({-6, centre(i)}, name(i), {Anchor::end, size});
      // Slanted names read better, but need wider columns.
      svg_.text({centre(i), -7}, name(i), {.size = size, .degrees = shows_values_ ? 45.0 : 90.0});
    }
  }

  // In place of names. False, with nothing drawn, if groups are too scattered to tell the rows.
  bool draw_runs() {
    const std::vector<Run> runs = look_.runs_in(arrangement_.order);
    const auto is_named = [&](const Run& run) {
      return cell_ * static_cast<double>(run.count) >= kNamePitch;
    };
    std::size_t named = 0;
    for (const Run& run : runs) named += is_named(run) ? run.count : 0;
    if (2 * named < count_ || look_.groups.size() < 2) return false;
    for (const Run& run : runs) {
      const double from = cell_ * static_cast<double>(run.first);
      const double to = from + cell_ * static_cast<double>(run.count);
      const std::string_view colour = series_colour(run.group);
      svg_.boxes(std::array{Box{-11, from, -3, to}, Box{from, -11, to, -3}}, {colour});
      if (!is_named(run)) continue;
      const std::string label = shortened(look_.groups[run.group].name, kLongestName);
      svg_.text({-16, (from + to) / 2}, label, {Anchor::end, 11, colour});
      svg_.text({(from + to) / 2, -16}, label, {Anchor::start, 11, colour, 90});
    }
    return true;
  }

  void draw_dots_and_values() {
    for (std::size_t i = 1; i < count_; ++i) {
      const double edge = static_cast<double>(i) * cell_;
      svg_.line({0, edge}, {side_, edge}, {kFaint, 0.6});
      svg_.line({edge, 0}, {edge, side_}, {kFaint, 0.6});
    }
    svg_.frame({0, 0, side_, side_}, {kGrey, 0.6});
    svg_.line({0, 0}, {side_, side_}, {kGrey, 0.6});
    for (std::size_t row = 0; row < count_; ++row) {
      for (std::size_t column = 0; column < count_; ++column) {
        if (row != column) draw_pair(row, column);
      }
    }
  }

  void draw_pair(std::size_t row, std::size_t column) {
    const double mean = means_(row, column);
    const Point at = {centre(column), centre(row)};
    if (std::isnan(mean)) {
      svg_.text(at, "×", {Anchor::middle, kFontSize, kGrey});
    } else if (row < column) {
      svg_.dot(at, 0.46 * cell_ * std::sqrt(std::abs(mean)),
               {.colour = look_.scale.colour(mean), .outline = kGrey},
               fmt::format("{} and {}: {}", name(row), name(column), decimal(mean, 3)));
    } else {
      svg_.text(at, cell_text(mean), {Anchor::middle, cell_ < 30 ? 10.0 : 11.0});
    }
  }

  // Returns its right edge.
  double draw_dendrogram(const Measure& measure) {
    const Dendrogram& tree = arrangement_.tree;
    const Axis height = round_axis({0, tree.merges.back().height}, std::max(110.0, side_ / 5));
    const double left = side_ + 6;
    for (const Branch& branch : branches_of(tree)) {
      std::vector<Point> corners;
      for (const auto& [level, place] : branch)
        corners.push_back({left + height(level), (place + 0.5) * cell_});
      svg_.path(corners, {kInk, count_ > kMostNamedModels ? 0.4 : 1});
    }
    svg_.line({left, side_}, {left + height.length, side_}, {kGrey});
    for (const auto& [value, label] : height.ticks) {
      const double x = left + height(value);
      svg_.line({x, side_}, {x, side_ + 4}, {kGrey});
      svg_.text({x, side_ + 12}, label, {Anchor::middle, 10});
    }
    svg_.text({left + height.length / 2, side_ + 27}, look_.tree_title(measure),
              {Anchor::middle, 11});
    return left + height.length;
  }

  const Look& look_;
  Arrangement arrangement_;
  Square means_;  // In the order of the rows.
  std::size_t count_ = means_.size();
  bool shows_values_ = count_ <= kMostWithValues;
  double cell_ = cell_size(count_);
  double side_ = cell_ * static_cast<double>(count_);
  Svg svg_;
};

}  // namespace

std::string bucket_title(const Agreement& bucket) {
  return fmt::format("Bucket “{}”", shortened(bucket.name(), 40));
}

Figure correlation_plot(const Look& look, const Measure& measure, const Agreement& bucket) {
  if (bucket.over_pairs.count == 0) return {"", "No pair of models has a value in this bucket."};
  return CorrelationPlot(look, bucket).draw(measure, bucket_title(bucket));
}

}  // namespace rsa::report
