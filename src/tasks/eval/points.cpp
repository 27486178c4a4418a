#include "tasks/eval/points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "base/parallel.hpp"
#include "base/per_processor.hpp"
#include "compare/cells.hpp"
#include "compare/row_loops.hpp"

namespace rsa::eval {
namespace {

using Point = std::span<const double>;

// The lanes are fixed, so the order of the sum is the same whatever the processor's SIMD width.
// add_term(sum, x, y) takes numbers, and lanes of them.
template <class AddTerm>
double sum_over(Point a, Point b, AddTerm add_term) {
  constexpr std::size_t kWidth = 4;
  using Lanes [[gnu::vector_size(kWidth * sizeof(double))]] = double;
  std::size_t i = 0;
  const auto add_next = [&](Lanes& sum) {
    Lanes x;
    Lanes y;
    std::memcpy(&x, &a[i], sizeof x);
    std::memcpy(&y, &b[i], sizeof y);
    add_term(sum, x, y);
    i += kWidth;
  };
  Lanes sums[4] = {};
  while (i + 4 * kWidth <= a.size()) {
#pragma GCC unroll 4
    for (Lanes& sum : sums) add_next(sum);
  }
  Lanes lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  while (i + kWidth <= a.size()) add_next(lanes);
  double sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
  for (; i < a.size(); ++i) add_term(sum, a[i], b[i]);
  return sum;
}

RSA_PER_PROCESSOR double squared_distance(Point a, Point b) {
  return sum_over(a, b, [](auto& sum, const auto& x, const auto& y) { sum += (x - y) * (x - y); });
}

void subtract_mean(std::span<double> row) {
  const double mean =
      std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
  for (double& x : row) x -= mean;
}

// Dividing by the largest number first keeps the squares in range, and rounds multiples alike.
RSA_PER_PROCESSOR void to_direction(std::span<double> row, Geometry geometry) {
  const double largest = scan_row(Point(row)).largest;
  if (largest == 0) return;
  for (double& x : row) x /= largest;
  recast(geometry, row, subtract_mean);
  const double squares = squared_length(row);
  const double scale = squares == 0 ? 0 : 1 / std::sqrt(squares);
  for (double& x : row) x *= scale;
}

// Calls fill(i, cells) with the cells of row i below the diagonal, and mirrors them.
template <class Fill>
std::vector<double> symmetric_matrix(std::size_t size, const Fill& fill) {
  std::vector<double> cells(size * size);
  parallel_for(size, [&](std::size_t i) { fill(i, std::span(cells).subspan(i * size, i)); });
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) cells[j * size + i] = cells[i * size + j];
  }
  return cells;
}

std::vector<double> sparse_distances(const Space& space, std::span<const Row> rows) {
  const SparseLists<double> units = read_sparse_directions(space, rows);
  SparseLists<double> columns;
  columns.transpose(units, space.model.dim());
  std::vector<double> squares(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Point values(units.values.data() + units.starts[i],
                       units.values.data() + units.starts[i + 1]);
    squares[i] = dot(values, values);
  }
  return symmetric_matrix(rows.size(), [&](std::size_t i, std::span<double> cells) {
    std::vector<double> cosines(rows.size());
    add_sparse_products(units, i, columns, cosines.data());
    for (std::size_t j = 0; j < i; ++j) {
      cells[j] = std::max(0.0, squares[i] + squares[j] - 2 * cosines[j]);
    }
  });
}

// Similarities, which the model serves negated, are taken as the inner products of points.
std::vector<double> stored_distances(const Space& space, std::span<const Row> rows) {
  std::vector<double> own(rows.size());
  std::vector<double> squares =
      symmetric_matrix(rows.size(), [&](std::size_t i, std::span<double> cells) {
        std::vector<double> stored(space.model.dim());
        space.model.read(rows.subspan(i, 1), std::span(stored));
        for (std::size_t j = 0; j < i; ++j) cells[j] = stored[rows[j]];
        own[i] = stored[rows[i]];
      });
  const bool are_products = gives_similarities(space.geometry);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      double& cell = squares[i * rows.size() + j];
      if (i != j) cell = are_products ? std::max(0.0, 2 * cell - (own[i] + own[j])) : cell * cell;
    }
  }
  return squares;
}

// Points of a curved space as they are stored; all others so that Euclidean distance is the
// space's.
std::vector<double> read_points(const Space& space, std::span<const Row> rows) {
  const std::size_t dim = space.model.dim();
  std::vector<double> points(rows.size() * dim);
  if (space.has_cosines()) {
    read_directions(space, rows, points);
    return points;
  }
  space.model.read(rows, std::span(points));
  if (is_curved(space.geometry)) return points;
  for (std::size_t at = 0; at < points.size(); at += dim) {
    recast(space.geometry, std::span(points).subspan(at, dim), subtract_mean);
  }
  return points;
}

// Two rows, one after the other, without the columns in which both are zero. Those add nothing to
// a sum, so the bits are the full rows'. Column 0 stays, for it may be the time coordinate.
std::vector<double> read_sparse_pair(const Model& model, std::span<const Row, 2> pair) {
  std::array<SparseRow, 2> stored;
  model.read_sparse(pair, stored);
  std::vector<std::uint32_t> columns = {0};
  for (const SparseRow& row : stored) {
    const auto sorted = std::ssize(columns);
    for (const SparseNumber& number : row) columns.push_back(number.column);
    std::ranges::inplace_merge(columns, columns.begin() + sorted);
  }
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  std::vector<double> rows(2 * columns.size());
  for (std::size_t i = 0; i < stored.size(); ++i) {
    std::size_t at = 0;
    for (const auto [column, value] : stored[i]) {
      while (columns[at] != column) ++at;
      rows[i * columns.size() + at] = value;
    }
  }
  return rows;
}

// A recast needs every column, and a given matrix is looked up by column.
std::vector<double> read_pair(const Space& space, std::span<const Row, 2> pair) {
  if (space.model.is_sparse() && !is_recast(space.geometry) && !is_given(space.geometry)) {
    return read_sparse_pair(space.model, pair);
  }
  std::vector<double> rows(2 * space.model.dim());
  space.model.read(pair, std::span(rows));
  return rows;
}

}  // namespace

RSA_PER_PROCESSOR double dot_in_lanes(Point a, Point b) {
  return sum_over(a, b, [](auto& sum, const auto& x, const auto& y) { sum += x * y; });
}

void read_directions(const Space& space, std::span<const Row> rows, std::span<double> out) {
  const std::size_t dim = space.model.dim();
  // A few rows at a time stay in the cache, and keep the reader's own buffer small.
  const std::size_t step = divide_up(std::size_t{1} << 14, dim);
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const std::size_t count = std::min(step, rows.size() - first);
    space.model.read(rows.subspan(first, count), out.subspan(first * dim, count * dim));
    for (std::size_t i = first; i < first + count; ++i) {
      to_direction(out.subspan(i * dim, dim), space.geometry);
    }
  }
}

SparseLists<double> read_sparse_directions(const Space& space, std::span<const Row> rows) {
  std::vector<SparseRow> stored(rows.size());
  space.model.read_sparse(rows, stored);
  SparseLists<double> units;
  for (const SparseRow& row : stored) {
    units.add_list(row);
    to_direction(std::span(units.values).last(row.size()), space.geometry);
  }
  return units;
}

double similarity_of(const Space& space, Row a, Row b) {
  const std::vector<double> rows = read_pair(space, std::array{a, b});
  if (is_given(space.geometry)) return -rows[b];
  const std::size_t dim = rows.size() / 2;
  return similarity(space.geometry, Point(rows).first(dim), Point(rows).last(dim));
}

std::vector<double> squared_distances(const Space& space, std::span<const Row> rows) {
  if (space.has_sparse_cosines()) return sparse_distances(space, rows);
  if (is_given(space.geometry)) return stored_distances(space, rows);
  const std::size_t dim = space.model.dim();
  const std::vector<double> points = read_points(space, rows);
  const auto point = [&](std::size_t i) { return Point(points).subspan(i * dim, dim); };
  const auto between = [&](std::size_t i, std::size_t j) {
    return similarity(space.geometry, point(i), point(j));
  };
  if (is_of_gaussians(traits_of(space.geometry).form)) {
    std::vector<double> own(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) own[i] = between(i, i);
    return symmetric_matrix(rows.size(), [&](std::size_t i, std::span<double> cells) {
      for (std::size_t j = 0; j < i; ++j)
        cells[j] = std::max(0.0, own[i] + own[j] - 2 * between(i, j));
    });
  }
  const bool curved = is_curved(space.geometry);
  return symmetric_matrix(rows.size(), [&](std::size_t i, std::span<double> cells) {
    for (std::size_t j = 0; j < i; ++j) {
      cells[j] = curved ? std::pow(between(i, j), 2) : squared_distance(point(i), point(j));
    }
  });
}

std::size_t distance_memory(const Space& space, std::size_t rows) {
  const bool holds_points = !space.has_sparse_cosines() && !is_given(space.geometry);
  return rows * (rows + (holds_points ? space.model.dim() : 0)) * sizeof(double);
}

}  // namespace rsa::eval
