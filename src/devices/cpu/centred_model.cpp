#include "devices/cpu/centred_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "devices/cpu/dense_product.hpp"

namespace rsa::cpu {
namespace {

// A column is first taken from one of its own numbers. That removes any offset without rounding
// what is left, and all of a constant column. Halves cannot overflow.
double half_from(double origin, double number) { return number / 2 - origin / 2; }

DenseRows centred_rows(const SampleRows& sample, std::size_t model, std::size_t dim) {
  const std::size_t words = sample.words();
  DenseRows rows(words, dim);
  sample.read(model, 0, rows.numbers());
  const double* const origin = rows[0].data();
  std::vector<double> greatest(dim);
  for (std::size_t word = words; word-- > 0;) {
    double* const row = rows[word].data();
    for (std::size_t k = 0; k < dim; ++k) {
      row[k] = half_from(origin[k], row[k]);
      greatest[k] = std::max(greatest[k], std::abs(row[k]));
    }
  }
  const double unit = std::ranges::max(greatest);
  if (unit == 0) return {};

  std::vector<double> means(dim);
  for (std::size_t word = 0; word < words; ++word) {
    double* const row = rows[word].data();
    for (std::size_t k = 0; k < dim; ++k) means[k] += row[k] /= unit;
  }
  for (double& mean : means) mean /= static_cast<double>(words);
  for (std::size_t word = 0; word < words; ++word) {
    double* const row = rows[word].data();
    for (std::size_t k = 0; k < dim; ++k) row[k] -= means[k];
  }
  return rows;
}

struct ColumnEntry {
  std::uint32_t column;
  std::uint32_t word;
  double value;
};

// By column, and then by word.
std::vector<ColumnEntry> read_entries(const SampleRows& sample, std::size_t model) {
  std::vector<SparseRow> rows(sample.words());
  sample.read_sparse(model, 0, rows);
  std::vector<ColumnEntry> entries;
  entries.reserve(std::transform_reduce(rows.begin(), rows.end(), std::size_t{0}, std::plus(),
                                        [](const SparseRow& row) { return row.size(); }));
  for (std::uint32_t word = 0; word < rows.size(); ++word) {
    for (const auto [column, value] : rows[word]) entries.push_back({column, word, value});
  }
  std::ranges::sort(entries, {}, [](const ColumnEntry& entry) {
    return std::uint64_t{entry.column} << 32 | entry.word;
  });
  return entries;
}

template <class Body>
void for_each_column(std::span<ColumnEntry> entries, Body body) {
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(first, entries.end(), [&](const ColumnEntry& entry) {
      return entry.column != first->column;
    });
    body(std::span(first, end));
    first = end;
  }
}

// Takes the means of rows and columns from a symmetric matrix's upper triangle.
void centre_gram(DenseRows& gram) {
  const std::size_t words = gram.count();
  std::vector<double> means(words);
  for (std::size_t i = 0; i < words; ++i) {
    means[i] += gram[i][i];
    for (std::size_t j = i + 1; j < words; ++j) {
      means[i] += gram[i][j];
      means[j] += gram[i][j];
    }
  }
  for (double& mean : means) mean /= static_cast<double>(words);
  const double overall =
      std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(words);
  for (std::size_t i = 0; i < words; ++i) {
    for (std::size_t j = i; j < words; ++j) gram[i][j] += overall - means[i] - means[j];
  }
}

// With its zeros filled in.
std::vector<ColumnEntry> centred_column(std::span<const ColumnEntry> column, std::size_t words) {
  double sum = 0;
  for (const ColumnEntry& entry : column) sum += entry.value;
  const double mean = sum / static_cast<double>(words);
  std::vector<ColumnEntry> full(words);
  for (std::uint32_t word = 0; word < words; ++word) full[word] = {column[0].column, word, -mean};
  for (const ColumnEntry& entry : column) full[entry.word].value += entry.value;
  return full;
}

void add_outer_product(std::span<const ColumnEntry> column, DenseRows& gram) {
  for (std::size_t i = 0; i < column.size(); ++i) {
    double* const row = gram[column[i].word].data();
    const double value = column[i].value;
    for (const ColumnEntry& other : column.subspan(i)) row[other.word] += value * other.value;
  }
}

// A column that is at most half full has a mean within its spread. It loses no digits by being
// centred after the product, and so stays sparse.
DenseRows centred_sparse_gram(const SampleRows& sample, std::size_t model) {
  const std::size_t words = sample.words();
  std::vector<ColumnEntry> entries = read_entries(sample, model);
  double unit = 0;
  for_each_column(entries, [&](std::span<ColumnEntry> column) {
    const double origin = column.size() == words ? column[0].value : 0;
    for (ColumnEntry& entry : column) {
      entry.value = half_from(origin, entry.value);
      unit = std::max(unit, std::abs(entry.value));
    }
  });
  if (unit == 0) return {};
  for (ColumnEntry& entry : entries) entry.value /= unit;

  DenseRows gram(words, words);
  for_each_column(entries, [&](std::span<const ColumnEntry> column) {
    if (column.size() > kStripRows) sample.heed_stop();
    if (2 * column.size() <= words) return add_outer_product(column, gram);
    add_outer_product(centred_column(column, words), gram);
  });
  centre_gram(gram);
  return gram;
}

}  // namespace

CentredModel SampleModels::read_centred(std::size_t place) const {
  const std::size_t model = models[place];
  const ModelShape& shape = shapes[model];
  if (is_given(shape.geometry)) return {};
  const bool is_gram = shape.dim > sample.words();
  DenseRows numbers;
  if (is_gram && shape.sparse) {
    numbers = centred_sparse_gram(sample, model);
  } else {
    numbers = centred_rows(sample, model, shape.dim);
    if (is_gram) numbers = row_products(numbers, numbers, [&] { sample.heed_stop(); });
  }
  std::vector<double> squares(numbers.count());
  for (std::size_t i = 0; i < squares.size(); ++i) {
    squares[i] = is_gram ? numbers[i][i] : quick_dot(numbers[i], numbers[i]);
  }
  return {std::move(numbers), is_gram, std::move(squares)};
}

std::size_t centring_memory(const ModelShape& shape, std::size_t words) {
  if (shape.dim <= words) return 0;
  if (!shape.sparse) return DenseRows::bytes(words, shape.dim) + row_products_memory(shape.dim);
  return words * shape.row_numbers.value_or(shape.dim) *
         (sizeof(SparseNumber) + sizeof(ColumnEntry));
}

}  // namespace rsa::cpu
