#include "tasks/study/memory_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/models/centring.hpp"
#include "formats/models/geometry_checks.hpp"
#include "formats/models/given/likeness.hpp"
#include "formats/models/kept_words.hpp"
#include "formats/models/limits.hpp"
#include "io/checksum.hpp"
#include "space/matrix.hpp"
#include "space/number_type.hpp"
#include "space/numbers.hpp"

namespace rsa {
namespace {

// Stands where a message would name the file.
std::string title_of(std::string_view name) { return "model " + in_quotes(name); }

void check_given(const MatrixModel& given, const ModelSource& fields) {
  const MatrixView& matrix = given.matrix;
  if (matrix.rows == 0 || matrix.rows > models::kMaxRows || matrix.columns == 0 ||
      matrix.columns > models::kMaxDim) {
    throw input_error(fmt::format("its matrix is {} x {}", matrix.rows, matrix.columns),
                      fmt::format("a model has 1 to {} rows, and 1 to {} columns", models::kMaxRows,
                                  models::kMaxDim));
  }
  if (!given.words.empty() && given.words.size() != matrix.rows) {
    throw input_error(fmt::format("it has {}, but {}", counted(given.words.size(), "word"),
                                  counted(matrix.rows, "row")),
                      "give one word for each row, and check that the matrix is not transposed");
  }
  if (fields.zeros_are_missing && is_given(fields.geometry)) {
    throw input_error("zeros=missing is for vectors, but this is a given matrix",
                      "store NaN instead");
  }
  check_matrix(matrix);
}

class MemoryModel final : public Model {
 public:
  MemoryModel(const MatrixModel& given, const ModelSource& fields, std::string title,
              FetchRows fetch)
      : matrix_(given.matrix),
        words_(given.words),
        is_given_(is_given(fields.geometry)),
        title_(std::move(title)),
        fetch_(std::move(fetch)) {
    if (words_.empty()) {
      own_words_.resize(matrix_.rows);
      for (std::size_t row = 0; row < matrix_.rows; ++row) own_words_[row] = std::to_string(row);
      words_ = own_words_;
    }
    if (fields.key.empty() && !fields.zeros_are_missing) return;
    own_words_ = std::vector(words_.begin(), words_.end());
    words_ = own_words_;
    if (!fields.key.empty()) keep_keys(fields.key);
    if (fields.zeros_are_missing) keep_nonzero_rows();
  }

  std::string format() const override {
    return fmt::format("{} {}", matrix_.sparse ? "CSR matrix" : "matrix",
                       matrix_.gpu ? fmt::format("on GPU {}", matrix_.gpu->device) : "in memory");
  }
  std::size_t rows() const override { return matrix_.rows; }
  std::size_t dim() const override { return matrix_.columns; }
  Precision precision() const override { return precision_of(matrix_.type); }
  std::string_view word(Row row) const override { return words_[row]; }
  const MatrixView* matrix() const override { return &matrix_; }
  std::vector<std::string> notes() const override { return {}; }
  std::vector<std::string> warnings() const override {
    if (is_given_ || matrix_.sparse) return {};
    const auto read = [&](std::span<const Row> wanted, std::span<double> out) {
      copy_rows(wanted, out);
    };
    return models::warnings_if_no_vectors({rows(), dim(), read});
  }
  std::uint64_t scratch_bytes(std::size_t /*selected_rows*/) const override { return 0; }
  void select(std::span<const Row> /*wanted*/) override {}

  // Frozen, as journals and shards store it. It goes by the numbers, however and wherever they lie.
  std::uint64_t fingerprint() const override {
    constexpr std::size_t kProbedNumbers = 1 << 17;
    std::vector<Row> probes(std::min(rows(), std::max<std::size_t>(4, kProbedNumbers / dim())));
    for (std::size_t i = 0; i < probes.size(); ++i) {
      probes[i] = static_cast<Row>((i + 1) * rows() / probes.size() - 1);
    }
    std::vector<double> numbers(probes.size() * dim());
    copy_rows(probes, std::span(numbers));
    std::uint64_t hash =
        checksum({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)},
                 2 * dim() + (precision() == Precision::float32 ? 0 : 1));
    for (const std::string& text : words_) hash = checksum(text, hash);
    return hash;
  }

  void read(std::span<const Row> wanted, std::span<float> out) const override {
    read_as(wanted, out);
  }
  void read(std::span<const Row> wanted, std::span<double> out) const override {
    read_as(wanted, out);
  }

  // On a card, counting the numbers would take a read.
  bool is_sparse() const override {
    return matrix_.sparse && (matrix_.gpu || is_mostly_zero(matrix_, stored_numbers(matrix_)));
  }

  void read_sparse(std::span<const Row> wanted, std::span<SparseRow> out) const override {
    if (matrix_.gpu) return fetch_sparse(wanted, out);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      out[i] = read_sparse_row(matrix_, wanted[i]);
      for (const SparseNumber& number : out[i]) {
        if (!std::isfinite(number.value)) throw not_finite(wanted[i]);
      }
    }
  }

 private:
  void keep_keys(std::string_view pattern) {
    models::Index index;
    for (const std::string& key : words_) index.words.push_back(key);
    models::keep_matching_keys(title_, pattern, index);
    for (std::size_t row = 0; row < own_words_.size(); ++row) own_words_[row] = index.words[row];
  }

  void keep_nonzero_rows() {
    const std::size_t at_once = std::max<std::size_t>(1, (std::size_t{1} << 20) / matrix_.columns);
    std::vector<Row> some;
    for (Row first = 0; first < matrix_.rows; first += at_once) {
      some.resize(std::min(at_once, matrix_.rows - first));
      std::iota(some.begin(), some.end(), first);
      std::vector<SparseRow> numbers(some.size());
      matrix_.sparse ? MemoryModel::read_sparse(some, numbers) : fetch_sparse(some, numbers);
      for (const Row row : some) {
        if (numbers[row - first].empty()) own_words_[row].clear();
      }
    }
  }

  template <class Number>
  void copy_rows(std::span<const Row> wanted, std::span<Number> out) const {
    if (!matrix_.gpu) {
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        read_row(matrix_, wanted[i], out.subspan(i * dim(), dim()));
      }
    } else if constexpr (std::is_same_v<Number, double>) {
      fetch_(matrix_, wanted, out);
    } else {
      std::vector<double> wide(out.size());
      fetch_(matrix_, wanted, wide);
      std::ranges::copy(wide, out.begin());
    }
  }

  template <class Number>
  void read_as(std::span<const Row> wanted, std::span<Number> out) const {
    copy_rows(wanted, out);
    if (is_given_) return;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (!all_finite(out.subspan(i * dim(), dim()))) throw not_finite(wanted[i]);
    }
  }

  void fetch_sparse(std::span<const Row> wanted, std::span<SparseRow> out) const {
    const std::size_t at_once = std::max<std::size_t>(1, (std::size_t{1} << 20) / dim());
    std::vector<double> numbers;
    for (std::size_t first = 0; first < wanted.size(); first += at_once) {
      const auto some = wanted.subspan(first, std::min(at_once, wanted.size() - first));
      numbers.resize(some.size() * dim());
      read_as(some, std::span(numbers));
      for (std::size_t i = 0; i < some.size(); ++i) {
        out[first + i].clear();
        for (std::uint32_t column = 0; column < dim(); ++column) {
          const double value = numbers[i * dim() + column];
          if (value != 0) out[first + i].push_back({column, value});
        }
      }
    }
  }

  InputError not_finite(Row row) const {
    return input_error(title_,
                       fmt::format("the vector of {} (row {}) holds a NaN or an infinity",
                                   in_quotes(word(row)), row + 1),
                       "leave that row out, or check the matrix's number type and strides");
  }

  MatrixView matrix_;
  std::span<const std::string> words_;
  std::vector<std::string> own_words_;  // For want of words, or as the fields leave them.
  bool is_given_;                       // Then a NaN is a pair that has no number.
  std::string title_;
  FetchRows fetch_;
};

}  // namespace

std::vector<ListedModel> with_matrices(std::vector<ListedModel> listed,
                                       std::span<const MatrixModel> matrices) {
  for (const MatrixModel& given : matrices) {
    ListedModel model;
    model.name =
        given.name.empty() ? fmt::format("model{}", listed.size() + 1) : printable(given.name);
    if (std::ranges::count(listed, model.name, &ListedModel::name) > 0) {
      throw input_error(fmt::format("two models are named {}", in_quotes(model.name)),
                        "give each model a name of its own");
    }
    const std::optional<Geometry> geometry = geometry_named(given.geometry);
    if (!geometry) {
      throw input_error(title_of(model.name), "unknown geometry " + in_quotes(given.geometry),
                        geometry_choices(given.geometry));
    }
    model.source.geometry = *geometry;
    model.source.skipped = given.skip;
    model.source.is_partial = given.partial;
    try {
      set_list_field(model.source, "group", given.group);
      set_list_field(model.source, "center", given.center);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", title_of(model.name), error.what()));
    }
    model.matrix = given;
    listed.push_back(std::move(model));
  }
  return listed;
}

std::unique_ptr<Model> open_matrix(const MatrixModel& given, const ListedModel& listed,
                                   FetchRows fetch) {
  const std::string title = title_of(listed.name);
  try {
    check_given(given, listed.source);
  } catch (const InputError& error) {
    throw InputError(title + ": " + error.what());
  }
  const ModelSource& fields = listed.source;
  check_center(fields, title);
  auto model = std::make_unique<MemoryModel>(given, fields, title, std::move(fetch));
  return models::with_geometry_checks(fields.geometry,
                                      centred(fields.center, std::move(model), title), title);
}

}  // namespace rsa
