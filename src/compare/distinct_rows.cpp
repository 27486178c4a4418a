#include "compare/distinct_rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <type_traits>

namespace rsa {
namespace {

// Rows are read in pieces that stay in the level-2 cache until they have been scanned.
constexpr std::size_t kPieceBytes = std::size_t{256} << 10;

template <class T>
bool is_mostly_zero(std::span<const T> numbers) {
  constexpr std::size_t kStride = 7;  // Odd, so that it visits every column of most widths.
  std::size_t nonzero = 0;
  for (std::size_t i = 0; i < numbers.size(); i += kStride) nonzero += numbers[i] != 0;
  return nonzero * kStride < numbers.size() / 4;
}

// Brings the row's length into a range where float32 products neither overflow nor vanish.
template <class T>
RowScan scan_and_rescale(std::span<T> row) {
  const RowScan scan = scan_row(row);
  if (scan.largest == 0 || (scan.largest > 0x1p-16 && scan.largest < 0x1p16)) return scan;
  const int exponent = std::ilogb(scan.largest);
  for (T& x : row) x = std::ldexp(x, -exponent);
  return scan_row(row);
}

// Times the row's length rather than divided by it, so that whole numbers stay whole.
void subtract_mean(std::span<double> row) {
  scan_and_rescale(row);
  // From the first number, so that a constant row comes to exactly zero.
  for (double& x : row.subspan(1)) x -= row[0];
  row[0] = 0;
  const double sum = std::reduce(row.begin(), row.end());
  for (double& x : row) x = x * static_cast<double>(row.size()) - sum;
}

ModelShape as_held(ModelShape model) {
  if (is_recast(model.geometry) || is_given(model.geometry)) {
    model.precision = Precision::float64;
    model.sparse = false;
  }
  return model;
}

// Equal for rows of one direction, since equal ratios round alike, and rarely for others.
template <class T>
double signature(std::span<const T> row, const RowScan& scan) {
  if (scan.largest == 0) return 0;
  double mixed = scan.smallest / scan.largest + static_cast<double>(row.size());
  for (std::size_t part = 0; part < 4; ++part) {
    mixed = 3 * mixed + row[part * row.size() / 4] / scan.largest;
  }
  return mixed;
}

template <class T>
int compare_bytes(std::span<const T> a, std::span<const T> b) {
  return a.empty() ? 0 : std::memcmp(a.data(), b.data(), a.size_bytes());
}

}  // namespace

std::size_t DistinctRows::memory(const StudyShape& study) {
  std::size_t row_bytes = 0;
  for (const ModelShape& model : study.models) {
    const std::size_t number_bytes = as_held(model).precision == Precision::float32 ? 4 : 8;
    // Lists grow by doubling.
    const std::size_t each =
        model.stays_sparse() ? 2 * (number_bytes + sizeof(std::uint32_t)) : number_bytes;
    row_bytes = std::max(row_bytes, model.held_numbers() * each);
  }
  return study.max_words * row_bytes + std::max(kPieceBytes, row_bytes);
}

void DistinctRows::load(const SampleRows& sample, std::size_t model, ModelShape shape,
                        StageTimes& times, std::optional<bool> as_sparse) {
  shape_ = as_held(shape);
  as_sparse_ = traits_of(geometry()).recast == Recast::in_full ? false : as_sparse;
  starts_.assign(1, 0);
  scans_.clear();
  if (is_given(geometry())) {
    read_precomputed(sample, model, times);
    return;
  }
  const auto load_as = [&]<class T>(T /*precision*/) {
    shape_.sparse ? read_sparse<T>(sample, model, times) : read<T>(sample, model, times);
    Stopwatch watch;
    find_distinct<T>();
    times.prepare += watch.lap();
  };
  shape_.precision == Precision::float32 ? load_as(float{}) : load_as(double{});
}

RowFacts DistinctRows::facts() const {
  const std::size_t zeros = zero_row_ == kNoRow ? 0 : copies_[zero_row_];
  return {.zero_rows = zeros, .repeated_rows = words() - size() - (zeros > 0 ? zeros - 1 : 0)};
}

template <class T>
void DistinctRows::add_word(T* values, std::size_t length) {
  const std::span row(values + starts_.back(), length);
  scans_.push_back(is_angular(geometry()) ? scan_and_rescale(row) : scan_row(row));
  starts_.push_back(starts_.back() + length);
}

template <class T>
void DistinctRows::read(const SampleRows& sample, std::size_t model, StageTimes& times) {
  const std::size_t words = sample.words();
  T* const values = value_memory_.take<T>(words * dim()).data();
  values_ = values;
  const std::size_t piece_words =
      std::clamp<std::size_t>(kPieceBytes / sizeof(T) / dim(), 1, words);
  T* const spare_piece = piece_memory_.take<T>(piece_words * dim()).data();
  Stopwatch watch;
  for (std::size_t first = 0; first < words; first += piece_words) {
    const bool in_place = first > 0 && !sparse_;
    const std::span<T> piece(in_place ? values + first * dim() : spare_piece,
                             std::min(piece_words, words - first) * dim());
    sample.read(model, first, piece);
    times.read += watch.lap();

    if constexpr (std::is_same_v<T, double>) {
      for (std::size_t at = 0; at < piece.size(); at += dim()) {
        recast(geometry(), piece.subspan(at, dim()), subtract_mean);
      }
    }
    if (first == 0) {
      sparse_ = as_sparse_.value_or(is_mostly_zero<T>(piece));
      if (sparse_) {
        columns_ = column_memory_.take<std::uint32_t>(words * dim()).data();
      } else {
        std::copy(piece.begin(), piece.end(), values);
      }
    }
    for (std::size_t at = 0; at < piece.size(); at += dim()) {
      const std::size_t start = starts_.back();
      add_word(values, sparse_
                           ? drop_zeros(piece.subspan(at, dim()), values + start, columns_ + start)
                           : dim());
    }
    times.prepare += watch.lap();
  }
}

template <class T>
void DistinctRows::read_sparse(const SampleRows& sample, std::size_t model, StageTimes& times) {
  constexpr std::size_t kPieceWords = 32;
  sparse_ = true;
  auto& values = std::get<std::vector<T>>(listed_values_);
  values.clear();
  listed_columns_.clear();
  Stopwatch watch;
  sparse_piece_.resize(kPieceWords);
  for (std::size_t first = 0; first < sample.words(); first += kPieceWords) {
    const std::span piece(sparse_piece_.data(), std::min(kPieceWords, sample.words() - first));
    sample.read_sparse(model, first, piece);
    times.read += watch.lap();
    for (const SparseRow& row : piece) {
      std::size_t at = starts_.back();
      values.resize(at + row.size());
      listed_columns_.resize(at + row.size());
      for (const auto [column, value] : row) {
        listed_columns_[at] = column;
        values[at++] = static_cast<T>(value);
      }
      add_word(values.data(), row.size());
    }
    times.prepare += watch.lap();
  }
  values_ = values.data();
  columns_ = listed_columns_.data();
}

void DistinctRows::read_precomputed(const SampleRows& sample, std::size_t model,
                                    StageTimes& times) {
  const std::size_t words = sample.words();
  shape_.dim = words;
  sparse_ = false;
  const std::span<double> square = value_memory_.take<double>(words * words);
  values_ = square.data();
  Stopwatch watch;
  sample.read_dissimilarities(model, 0, 0, words, square);
  times.read += watch.lap();

  for (std::size_t word = 0; word < words; ++word) add_word(square.data(), words);
  first_word_.resize(words);
  std::iota(first_word_.begin(), first_word_.end(), 0);
  row_of_word_ = first_word_;
  copies_.assign(words, 1);
  zero_row_ = kNoRow;
  times.prepare += watch.lap();
}

// Orders two words' vectors, like memcmp; 0 means that they are the same in their geometry.
template <class T>
int DistinctRows::compare_directions(std::size_t a, std::size_t b) const {
  const double a_largest = scans_[a].largest;
  const double b_largest = scans_[b].largest;
  if (a_largest == 0 || b_largest == 0) return int{a_largest > 0} - int{b_largest > 0};
  if (!is_angular(geometry()) && a_largest != b_largest) return a_largest < b_largest ? -1 : 1;
  const std::span<const T> x = values_of_word<T>(a);
  const std::span<const T> y = values_of_word<T>(b);
  if (x.size() != y.size()) return x.size() < y.size() ? -1 : 1;
  if (const int order = sparse_ ? compare_bytes(columns_of_word(a), columns_of_word(b)) : 0) {
    return order;
  }
  if (compare_bytes(x, y) == 0) return 0;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const double p = x[k] / a_largest;
    const double q = y[k] / b_largest;
    if (p != q) return p < q ? -1 : 1;
  }
  return 0;
}

template <class T>
void DistinctRows::find_distinct() {
  const auto words = static_cast<std::uint32_t>(scans_.size());
  by_direction_.clear();
  for (std::uint32_t word = 0; word < words; ++word) {
    by_direction_.push_back({signature(values_of_word<T>(word), scans_[word]), word});
  }
  const auto compare = [this](const SignedWord& a, const SignedWord& b) {
    if (a.signature != b.signature) return a.signature < b.signature ? -1 : 1;
    return compare_directions<T>(a.word, b.word);
  };
  // A stable sort, so that each run of one direction starts with its earliest word.
  std::stable_sort(by_direction_.begin(), by_direction_.end(),
                   [&](const auto& a, const auto& b) { return compare(a, b) < 0; });

  // First each word points at that earliest word, and then at its row.
  row_of_word_.resize(words);
  for (std::size_t i = 0, run = 0; i < words; ++i) {
    if (compare(by_direction_[run], by_direction_[i]) != 0) run = i;
    row_of_word_[by_direction_[i].word] = by_direction_[run].word;
  }
  first_word_.clear();
  copies_.clear();
  zero_row_ = kNoRow;
  for (std::uint32_t word = 0; word < words; ++word) {
    std::uint32_t& row = row_of_word_[word];
    if (row == word) {
      row = static_cast<std::uint32_t>(first_word_.size());
      if (zero_is_neutral(geometry()) && scans_[word].largest == 0) zero_row_ = row;
      first_word_.push_back(word);
      copies_.push_back(0);
    } else {
      row = row_of_word_[row];
    }
    ++copies_[row];
  }
}

}  // namespace rsa
