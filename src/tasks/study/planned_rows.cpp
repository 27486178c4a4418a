#include "tasks/study/planned_rows.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/parallel.hpp"
#include "base/stage_progress.hpp"
#include "compare/cells.hpp"

namespace rsa {
namespace {

constexpr std::size_t kSparseRowsAtOnce = 32;

// How many rows of that length to read at once, where they only pass through.
std::size_t rows_at_once(std::size_t dim) {
  constexpr std::size_t kNumbersAtOnce = 1 << 18;
  return std::max<std::size_t>(1, kNumbersAtOnce / dim);
}

template <class T>
std::vector<T> kept_of(std::span<const T> all, const std::vector<bool>& is_kept) {
  std::vector<T> kept;
  kept.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_kept.empty() || is_kept[i]) kept.push_back(all[i]);
  }
  return kept;
}

}  // namespace

class PlannedRows::View final : public SampleRows {
 public:
  View(const PlannedRows& owner, std::span<const std::uint32_t> word_ids, std::uint64_t seed,
       SampleSubset subset)
      : owner_(owner),
        subset_(std::move(subset)),
        word_ids_(kept_of(word_ids, subset_.has_word)),
        words_(word_ids_.size()),
        seed_(seed) {}
  // The pool.
  explicit View(const PlannedRows& owner)
      : owner_(owner), words_(std::ranges::count(owner.is_wanted_, true)) {}

  Pool pool() const override { return {owner_.pool_.get(), owner_.draws_}; }

  void find_in_pool(std::size_t model, std::span<std::uint32_t> places) const override {
    const PoolOrder& order = owner_.pool_order(model);
    std::ranges::transform(word_ids_, places.begin(),
                           [&](std::uint32_t word) { return order.places[word]; });
  }

  std::size_t words() const override { return words_; }
  std::span<const std::size_t> models() const override { return subset_.models; }
  std::size_t words_in(std::size_t model) const override {
    return this == owner_.pool_.get() ? owner_.pool_order(model).rows.size() : words_;
  }
  std::uint64_t seed() const override { return seed_; }
  void heed_stop() const override { stop_if_asked(owner_.observer_); }

  void resample(std::size_t replicate, std::span<DrawCount> counts) const override {
    if (subset_.has_word.size() <= words_) return SampleRows::resample(replicate, counts);
    std::vector<DrawCount> of_all(subset_.has_word.size());
    SampleRows::resample(replicate, of_all);
    std::ranges::copy(kept_of<DrawCount>(of_all, subset_.has_word), counts.begin());
  }

  void read(std::size_t model, std::size_t first, std::span<float> out) const override {
    read_as(model, first, out);
  }
  void read(std::size_t model, std::size_t first, std::span<double> out) const override {
    read_as(model, first, out);
  }
  void read_sparse(std::size_t model, std::size_t first, std::span<SparseRow> out) const override {
    owner_.models_[model]->read_sparse(rows_of(model, first, out.size()), out);
  }

  void gather(std::size_t model, NumberType type, std::size_t first,
              std::span<std::byte> out) const override {
    const Model& source = *owner_.models_[model];
    if (!source.stored_type()) return SampleRows::gather(model, type, first, out);
    source.gather(rows_of(model, first, out.size() / bytes_of(type) / source.dim()), out);
  }

  void find_rows(std::size_t model, std::size_t first, std::span<Row> rows) const override {
    std::ranges::copy(rows_of(model, first, rows.size()), rows.begin());
  }

  void read_dissimilarities(std::size_t model, std::size_t first, std::size_t first_other,
                            std::size_t others, std::span<double> block) const override {
    if (block.empty()) return;
    if (model == owner_.models_.size()) return count_ratios(first, first_other, others, block);
    const std::size_t dim = owner_.models_[model]->dim();
    const std::vector<Row> columns = rows_of(model, first_other, others);
    const std::size_t words = block.size() / others;
    std::vector<double> whole_rows;
    for (std::size_t done = 0; done < words;) {
      whole_rows.resize(std::min(rows_at_once(dim), words - done) * dim);
      read_as(model, first + done, std::span(whole_rows));
      for (std::size_t start = 0; start < whole_rows.size(); start += dim, ++done) {
        std::ranges::transform(columns, &block[done * others],
                               [&](Row column) { return whole_rows[start + column]; });
      }
    }
  }

 private:
  // The ratio ranks as the difference of logarithms does, but rounding keeps its ties.
  void count_ratios(std::size_t first, std::size_t first_other, std::size_t others,
                    std::span<double> block) const {
    for (std::size_t row = 0; row < block.size() / others; ++row) {
      const double a = owner_.counts_[word_ids_[first + row]];
      for (std::size_t column = 0; column < others; ++column) {
        const double b = owner_.counts_[word_ids_[first_other + column]];
        block[row * others + column] = std::max(a, b) / std::min(a, b);
      }
    }
  }

  template <typename Number>
  void read_as(std::size_t model, std::size_t first, std::span<Number> out) const {
    const Model& source = *owner_.models_[model];
    source.read(rows_of(model, first, out.size() / source.dim()), out);
  }

  std::vector<Row> rows_of(std::size_t model, std::size_t first, std::size_t count) const {
    heed_stop();
    if (this == owner_.pool_.get()) {
      const std::span rows = std::span(owner_.pool_order(model).rows).subspan(first, count);
      return {rows.begin(), rows.end()};
    }
    std::vector<Row> wanted(count);
    std::ranges::transform(std::span(word_ids_).subspan(first, count), wanted.begin(),
                           [&](std::uint32_t word) { return owner_.rows_[model][word]; });
    return wanted;
  }

  const PlannedRows& owner_;
  SampleSubset subset_;
  std::vector<std::uint32_t> word_ids_;
  std::size_t words_;
  std::uint64_t seed_ = 0;
};

PlannedRows::PlannedRows(std::vector<std::unique_ptr<Model>> models,
                         std::vector<Geometry> geometries, std::vector<std::vector<Row>> rows,
                         Observer& observer)
    : models_(std::move(models)),
      geometries_(std::move(geometries)),
      rows_(std::move(rows)),
      row_numbers_(models_.size()),
      is_wanted_(rows_.front().size()),
      observer_(observer) {}

StudyShape PlannedRows::shape(std::size_t max_words) const {
  StudyShape shape = {.max_words = max_words, .models = {}, .ends_with_control = !counts_.empty()};
  for (std::size_t i = 0; i < models_.size(); ++i) {
    const Model& model = *models_[i];
    const bool given = is_given(geometries_[i]);
    shape.models.push_back({given ? max_words : model.dim(), model.precision(),
                            !given && model.is_sparse(), geometries_[i], model.stored_type()});
    if (model.matrix() != nullptr) shape.models.back().matrix = *model.matrix();
    if (has_countable_rows(i)) shape.models.back().row_numbers = row_numbers_[i];
  }
  if (shape.ends_with_control) {
    shape.models.push_back({max_words, Precision::float64, false, Geometry::precomputed});
  }
  return shape;
}

std::vector<std::uint32_t> PlannedRows::words_in(std::size_t model,
                                                 std::span<const std::uint32_t> word_ids) const {
  std::vector<std::uint32_t> held(word_ids.begin(), word_ids.end());
  std::erase_if(held, [&](std::uint32_t word) { return !has(model, word); });
  return held;
}

void PlannedRows::want(std::span<const std::uint32_t> word_ids) {
  for (const std::uint32_t word : word_ids) is_wanted_[word] = true;
  draws_ += word_ids.size();
}

std::uint64_t PlannedRows::scratch_bytes() const {
  const std::size_t words = std::count(is_wanted_.begin(), is_wanted_.end(), true);
  std::uint64_t bytes = 0;
  for (const auto& model : models_) bytes += model->scratch_bytes(std::min(words, model->rows()));
  return bytes;
}

void PlannedRows::select(Faults faults) {
  for_each_model("preparing models", models_.size(), faults, observer_,
                 [&](std::size_t model) { models_[model]->select(ascending_rows(model)); });
  orders_ = std::vector<PoolOrder>(models_.size());
  pool_ = std::make_unique<View>(*this);
}

std::unique_ptr<SampleRows> PlannedRows::sample(std::span<const std::uint32_t> word_ids,
                                                std::uint64_t seed, SampleSubset subset) const {
  return std::make_unique<View>(*this, word_ids, seed, std::move(subset));
}

bool PlannedRows::has_countable_rows(std::size_t model) const {
  const Model& source = *models_[model];
  const bool is_on_card = source.matrix() != nullptr && source.matrix()->gpu;
  return source.is_sparse() && !is_given(geometries_[model]) && !is_on_card;
}

bool PlannedRows::count_numbers(std::span<const std::uint32_t> word_ids) {
  constexpr std::size_t kMostWords = 512;
  bool has_sparse = false;
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!has_countable_rows(model)) continue;
    const std::vector<std::uint32_t> held = words_in(model, word_ids);
    const std::size_t words = std::min(held.size(), kMostWords);
    if (words == 0) continue;
    const Model& source = *models_[model];
    has_sparse = true;
    std::atomic<std::size_t> numbers = 0;
    parallel_for(divide_up(words, kSparseRowsAtOnce), [&](std::size_t piece) {
      std::vector<Row> wanted;
      for (std::size_t i = piece * kSparseRowsAtOnce;
           i < words && wanted.size() < kSparseRowsAtOnce; ++i) {
        wanted.push_back(rows_[model][held[i * held.size() / words]]);
      }
      std::vector<SparseRow> read(wanted.size());
      source.read_sparse(wanted, read);
      for (const SparseRow& row : read) numbers += row.size();
    });
    // Other samples may be somewhat fuller.
    const std::size_t mean = divide_up(numbers + numbers / 4, words);
    row_numbers_[model] = std::max(row_numbers_[model], std::min(mean, source.dim()));
  }
  return has_sparse;
}

void PlannedRows::check() const {
  for_each_model("checking models", models_.size(), Faults::all, observer_, [&](std::size_t model) {
    const std::vector<Row> rows = ascending_rows(model);
    const std::size_t dim = models_[model]->dim();
    const bool is_sparse = models_[model]->is_sparse();
    const std::size_t block = is_sparse ? kSparseRowsAtOnce : rows_at_once(dim);
    const auto read_block = [&]<typename Number>(std::size_t first, Number) {
      const auto wanted = std::span(rows).subspan(first, std::min(block, rows.size() - first));
      if (is_sparse) {
        std::vector<SparseRow> listed(wanted.size());
        return models_[model]->read_sparse(wanted, listed);
      }
      std::vector<Number> numbers(wanted.size() * dim);
      models_[model]->read(wanted, std::span(numbers));
    };
    // In the precision of a real run, for a number may be too large for that one alone.
    const bool narrow = models_[model]->precision() == Precision::float32;
    parallel_for((rows.size() + block - 1) / block, [&](std::size_t i) {
      narrow ? read_block(i * block, float{}) : read_block(i * block, double{});
    });
  });
}

const PlannedRows::PoolOrder& PlannedRows::pool_order(std::size_t model) const {
  PoolOrder& order = orders_[model];
  std::call_once(order.made, [&] {
    order.rows = ascending_rows(model);
    std::vector<std::uint32_t> place_of_row(models_[model]->rows());
    for (std::uint32_t place = 0; place < order.rows.size(); ++place) {
      place_of_row[order.rows[place]] = place;
    }
    for (const Row row : rows_[model]) {
      order.places.push_back(row == kAbsentRow ? 0 : place_of_row[row]);
    }
  });
  return order;
}

std::vector<Row> PlannedRows::ascending_rows(std::size_t model) const {
  // Marking the rows is quicker than sorting them.
  std::vector<bool> wanted(models_[model]->rows());
  for (std::uint32_t word = 0; word < is_wanted_.size(); ++word) {
    if (is_wanted_[word] && has(model, word)) wanted[rows_[model][word]] = true;
  }
  std::vector<Row> rows;
  rows.reserve(rows_[model].size());
  for (Row row = 0; row < wanted.size(); ++row) {
    if (wanted[row]) rows.push_back(row);
  }
  return rows;
}

}  // namespace rsa
