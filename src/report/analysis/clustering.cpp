#include "report/analysis/clustering.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rsa {
namespace {

using Leaves = std::vector<std::size_t>;

std::pair<std::size_t, std::size_t> closest(const Leaves& open, const Square& distances) {
  std::pair best = {open[0], open[1]};
  double least = distances(open[0], open[1]);
  for (auto a = open.begin(); a != open.end(); ++a) {
    for (auto b = a + 1; b != open.end(); ++b) {
      if (distances(*a, *b) >= least) continue;
      best = {*a, *b};
      least = distances(*a, *b);
    }
  }
  return best;
}

void join(Leaves& first, Leaves second, const Square& distances) {
  const auto gap = [&](std::size_t end) {
    return std::min(distances(end, second.front()), distances(end, second.back()));
  };
  if (gap(first.front()) < gap(first.back())) std::ranges::reverse(first);
  if (gap(first.back()) < distances(first.back(), second.front())) std::ranges::reverse(second);
  first.insert(first.end(), second.begin(), second.end());
}

}  // namespace

Dendrogram cluster(const Square& distances) {
  const std::size_t count = distances.size();
  if (count == 0) return {};
  // A cluster is kept under the lowest number among its leaves.
  Leaves open(count);
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> node = open;
  std::vector<Leaves> leaves(count);
  for (const std::size_t leaf : open) leaves[leaf] = {leaf};
  Square linkage = distances;

  std::vector<Merge> merges;
  while (open.size() > 1) {
    const auto [a, b] = closest(open, linkage);
    merges.push_back({node[a], node[b], linkage(a, b)});
    node[a] = count + merges.size() - 1;
    std::erase(open, b);
    const auto size_a = static_cast<double>(leaves[a].size());
    const auto size_b = static_cast<double>(leaves[b].size());
    for (const std::size_t other : open) {
      linkage.set(a, other,
                  (size_a * linkage(a, other) + size_b * linkage(b, other)) / (size_a + size_b));
    }
    join(leaves[a], leaves[b], distances);
  }
  return {merges, leaves[0]};
}

Arrangement arrange(const Square& means) {
  const Distances known = distances(means);
  const Dendrogram tree = cluster(known.between);
  std::vector<std::size_t> order(tree.order.size());
  std::ranges::transform(tree.order, order.begin(),
                         [&](std::size_t leaf) { return known.models[leaf]; });
  order.insert(order.end(), known.left_out.begin(), known.left_out.end());
  return {order, tree};
}

std::vector<Branch> branches_of(const Dendrogram& tree) {
  std::vector<Corner> nodes(tree.order.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    nodes[tree.order[i]].place = static_cast<double>(i);
  std::vector<Branch> branches;
  for (const auto& [first, second, height] : tree.merges) {
    const Corner a = nodes[first];
    const Corner b = nodes[second];
    branches.push_back({{a, {height, a.place}, {height, b.place}, b}});
    nodes.push_back({height, (a.place + b.place) / 2});
  }
  return branches;
}

}  // namespace rsa
