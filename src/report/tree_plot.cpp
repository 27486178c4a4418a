#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/factor_figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

constexpr double kNodeWidth = 156;
constexpr double kNodeGap = 22;
constexpr double kNodePadding = 5;
constexpr double kNodeLine = 13;
constexpr double kNodeFont = 11;

// What led to the node, in lines that fit it.
std::vector<std::string> condition_of(const TreeNode& node, std::string_view factor) {
  constexpr std::size_t kLongest = 21;
  if (node.levels.empty()) return {"all"};
  std::vector<std::string> lines = {shortened(factor, kLongest) + ':'};
  for (const std::string& level : node.levels) {
    const std::string word =
        shortened(level, kLongest) + (&level == &node.levels.back() ? "" : ",");
    const std::string longer = fmt::format("{} {}", lines.back(), word);
    if (text_width(longer, kNodeFont) > kNodeWidth - 2 * kNodePadding) {
      lines.push_back(word);
    } else {
      lines.back() = longer;
    }
  }
  return lines;
}

// Leaves lie one below another, and a branch between its children.
class TreePlot {
 public:
  // Returns the height of the node's middle.
  double draw(const TreeNode& node, std::string_view factor, std::size_t depth) {
    const std::vector<std::string> lines = condition_of(node, factor);
    const double half = kNodeLine * static_cast<double>(lines.size() + 1) / 2 + kNodePadding;
    const double left = static_cast<double>(depth) * (kNodeWidth + kNodeGap);
    double middle = free_from_ + half;
    if (!node.children.empty()) {
      const double upper = draw(node.children[0], node.factor, depth + 1);
      const double lower = draw(node.children[1], node.factor, depth + 1);
      middle = std::max(middle, (upper + lower) / 2);
      const double fork = left + kNodeWidth + kNodeGap / 2;
      for (const double end : {upper, lower}) {
        svg.path(std::to_array<Point>({{left + kNodeWidth, middle},
                                       {fork, middle},
                                       {fork, end},
                                       {fork + kNodeGap / 2, end}}));
      }
    }
    const Box box = {left, middle - half, left + kNodeWidth, middle + half};
    free_from_ = std::max(free_from_, box.bottom + 8);
    if (node.children.empty()) svg.boxes({&box, 1}, {kBlue, 0.12});
    svg.frame(box, {kGrey, 0.8});
    Point at = {left + kNodePadding, box.top + kNodePadding + kNodeLine / 2};
    for (const std::string& line : lines) {
      svg.text(at, line, {.size = kNodeFont});
      at.y += kNodeLine;
    }
    svg.text(at, fmt::format("mean rank {:.1f}, n = {}", node.mean, node.count),
             {Anchor::start, kNodeFont, kBlue});
    return middle;
  }

  Svg svg;

 private:
  double free_from_ = 0;
};

}  // namespace

Figure tree_plot(const RegressionTree& tree) {
  if (tree.root.children.empty()) return {"", "The regression tree has no split."};
  TreePlot plot;
  plot.draw(tree.root, "", 0);
  const std::string title = fmt::format("Regression tree, R² = {:.2f}", tree.r2);
  plot.svg.heading(kNodeWidth / 2, title);
  return {plot.svg.finish(title),
          "Each split parts the ranks by the levels of one factor, with the better above. R² is "
          "the share of the ranks’ variance that the shaded leaves explain."};
}

}  // namespace rsa::report
