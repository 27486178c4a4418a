#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>

#include "compare/resampling.hpp"
#include "space/geometry.hpp"
#include "space/number_type.hpp"
#include "space/precision.hpp"
#include "space/sparse_row.hpp"

namespace rsa {

struct ModelShape {
  std::size_t dim = 0;  ///< If precomputed, StudyShape::max_words.
  Precision precision = Precision::float32;
  bool sparse = false;  ///< Its rows come from SampleRows::read_sparse().
  Geometry geometry = Geometry::cosine;
  /// What SampleRows::gather() gives, if not the precision's type.
  std::optional<NumberType> stored = {};
  /// The model's rows, if the caller holds them. An engine may take them from there.
  std::optional<MatrixView> matrix = {};
  /// Of a sparse model, if known: no less than a sample's rows are expected to store on average.
  std::optional<std::size_t> row_numbers = {};

  /// Whether an engine holds its rows without their zeros.
  bool stays_sparse() const { return sparse && !is_recast(geometry); }
  /// How many numbers an engine holds for a row.
  std::size_t held_numbers() const { return stays_sparse() ? row_numbers.value_or(dim) : dim; }

  NumberType stored_type() const {
    return matrix && !matrix->sparse ? matrix->type : stored.value_or(type_of(precision));
  }
  /// Of a dense row in that type.
  std::size_t row_bytes() const { return dim * bytes_of(stored_type()); }
};

/// One sample's vectors, which an engine fetches a model at a time, from any thread.
class SampleRows {
 public:
  virtual ~SampleRows() = default;

  virtual std::size_t words() const = 0;

  /// If not all the study's models are to be compared on these words, those that are, ascending.
  /// No other may be read, and all sums and statistics of another are 0.
  virtual std::span<const std::size_t> models() const { return {}; }
  bool has_model(std::size_t model) const {
    return models().empty() || std::ranges::binary_search(models(), model);
  }

  /// Fills `rows` with the finite vectors of as many words as it holds, from word `first` on.
  /// A float32 model serves both overloads, sparse or not.
  virtual void read(std::size_t model, std::size_t first, std::span<float> rows) const = 0;
  virtual void read(std::size_t model, std::size_t first, std::span<double> rows) const = 0;
  virtual void read_sparse(std::size_t model, std::size_t first,
                           std::span<SparseRow> rows) const = 0;

  /// For a precomputed model, in place of the above: fills `block` with the dissimilarities of the
  /// words from `first` on (its rows) to the `others` words from `first_other` on (its columns).
  virtual void read_dissimilarities(std::size_t /*model*/, std::size_t /*first*/,
                                    std::size_t /*first_other*/, std::size_t /*others*/,
                                    std::span<double> /*block*/) const {}

  /// As read(), in the model's stored_type(), for an engine that checks the numbers itself.
  virtual void gather(std::size_t model, NumberType type, std::size_t first,
                      std::span<std::byte> rows) const {
    const auto read_as = [&]<class T>(T /*precision*/) {
      read(model, first, std::span(reinterpret_cast<T*>(rows.data()), rows.size() / sizeof(T)));
    };
    type == NumberType::float32 ? read_as(float{}) : read_as(double{});
  }

  /// For a model with a ModelShape::matrix: fills `rows` with those of the words from `first` on.
  virtual void find_rows(std::size_t /*model*/, std::size_t first,
                         std::span<std::uint32_t> rows) const {
    std::iota(rows.begin(), rows.end(), first);
  }

  /// What a sample has in common with the others of its study.
  struct Pool {
    /// Each word of any sample once, for each model in the order that is quickest to read. Null if
    /// unknown.
    const SampleRows* rows = nullptr;
    std::size_t draws = 0;  ///< The samples' sizes, added up.
  };
  virtual Pool pool() const { return {}; }
  /// Of a pool's rows: how many a model has, which for a partial one may be fewer than words().
  virtual std::size_t words_in(std::size_t /*model*/) const { return words(); }
  /// Writes where each of its words is in that pool.
  virtual void find_in_pool(std::size_t /*model*/, std::span<std::uint32_t> /*places*/) const {}

  /// Chooses the sample's permutations and resamplings.
  virtual std::uint64_t seed() const { return 0; }

  /// Writes how often that replicate draws each word. Part of a sample takes the whole one's draws.
  virtual void resample(std::size_t replicate, std::span<DrawCount> counts) const {
    write_resampling(seed(), replicate, counts);
  }

  /// For long work between reads: throws if the run is to stop.
  virtual void heed_stop() const {}
};

}  // namespace rsa
