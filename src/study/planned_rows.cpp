#include "study/planned_rows.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "study/stage_progress.hpp"

namespace rsa {

class PlannedRows::View final : public SampleRows {
 public:
  View(const PlannedRows& owner, std::span<const std::uint32_t> word_ids)
      : owner_(owner), word_ids_(word_ids) {}

  std::size_t words() const override { return word_ids_.size(); }

  void read(std::size_t model, std::size_t first, std::span<float> out) const override {
    read_as(model, first, out);
  }
  void read(std::size_t model, std::size_t first, std::span<double> out) const override {
    read_as(model, first, out);
  }
  void read_sparse(std::size_t model, std::size_t first, std::span<SparseRow> out) const override {
    owner_.models_[model]->read_sparse(rows_of(model, first, out.size()), out);
  }

 private:
  template <typename Number>
  void read_as(std::size_t model, std::size_t first, std::span<Number> out) const {
    const Model& source = *owner_.models_[model];
    source.read(rows_of(model, first, out.size() / source.dim()), out);
  }

  std::vector<Row> rows_of(std::size_t model, std::size_t first, std::size_t count) const {
    stop_if_asked(owner_.observer_);
    std::vector<Row> wanted(count);
    std::ranges::transform(word_ids_.subspan(first, count), wanted.begin(),
                           [&](std::uint32_t word) { return owner_.rows_[model][word]; });
    return wanted;
  }

  const PlannedRows& owner_;
  std::span<const std::uint32_t> word_ids_;
};

PlannedRows::PlannedRows(std::vector<std::unique_ptr<Model>> models,
                         std::vector<std::vector<Row>> rows, Observer& observer)
    : models_(std::move(models)),
      rows_(std::move(rows)),
      is_wanted_(rows_.front().size()),
      observer_(observer) {}

std::vector<ModelShape> PlannedRows::shapes() const {
  std::vector<ModelShape> shapes;
  shapes.reserve(models_.size());
  for (const auto& model : models_) {
    shapes.push_back({model->dim(), model->precision(), model->is_sparse()});
  }
  return shapes;
}

void PlannedRows::want(std::span<const std::uint32_t> word_ids) {
  for (const std::uint32_t word : word_ids) is_wanted_[word] = true;
}

std::uint64_t PlannedRows::scratch_bytes() const {
  const std::size_t words = std::count(is_wanted_.begin(), is_wanted_.end(), true);
  std::uint64_t bytes = 0;
  for (const auto& model : models_) bytes += model->scratch_bytes(words);
  return bytes;
}

void PlannedRows::select(Faults faults) {
  for_each_model("preparing models", models_.size(), faults, observer_,
                 [&](std::size_t model) { models_[model]->select(ascending_rows(model)); });
}

std::unique_ptr<SampleRows> PlannedRows::sample(std::span<const std::uint32_t> word_ids) const {
  return std::make_unique<View>(*this, word_ids);
}

void PlannedRows::check() const {
  constexpr std::size_t kNumbersAtOnce = 1 << 18;
  for_each_model("checking models", models_.size(), Faults::all, observer_, [&](std::size_t model) {
    const std::vector<Row> rows = ascending_rows(model);
    const std::size_t dim = models_[model]->dim();
    const std::size_t block = std::max<std::size_t>(1, kNumbersAtOnce / dim);
    const auto read_block = [&]<typename Number>(std::size_t first, Number) {
      const auto wanted = std::span(rows).subspan(first, std::min(block, rows.size() - first));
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

std::vector<Row> PlannedRows::ascending_rows(std::size_t model) const {
  // Marking the rows is quicker than sorting them.
  std::vector<bool> wanted(models_[model]->rows());
  for (std::size_t word = 0; word < is_wanted_.size(); ++word) {
    if (is_wanted_[word]) wanted[rows_[model][word]] = true;
  }
  std::vector<Row> rows;
  rows.reserve(rows_[model].size());
  for (Row row = 0; row < wanted.size(); ++row) {
    if (wanted[row]) rows.push_back(row);
  }
  return rows;
}

}  // namespace rsa
