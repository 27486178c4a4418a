#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "report/analysis/distances.hpp"

namespace rsa {

/// Of n leaves, nodes 0 to n - 1 are the leaves and node n + i is the i-th merge, as in SciPy.
struct Merge {
  std::size_t first = 0;
  std::size_t second = 0;
  double height = 0;
};

struct Dendrogram {
  std::vector<Merge> merges;       ///< The lowest first.
  std::vector<std::size_t> order;  ///< The leaves, such that no branches cross.
};

/// Average linkage (UPGMA). Each merge turns its branches so that their closest ends meet.
Dendrogram cluster(const Square& distances);

struct Arrangement {
  /// The models as the tree has them, and then those that distances() left out of it.
  std::vector<std::size_t> order;
  Dendrogram tree;
};

/// By the tree of 1 - mean.
Arrangement arrange(const Square& means);

struct Corner {
  double height = 0;
  double place = 0;  ///< Along the leaves, from 0.
};
using Branch = std::array<Corner, 4>;

/// The line that draws each merge.
std::vector<Branch> branches_of(const Dendrogram& tree);

}  // namespace rsa
