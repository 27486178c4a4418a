#include "tasks/load.hpp"

#include <algorithm>
#include <utility>

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/stage_progress.hpp"

namespace rsa {
namespace {

class Loader {
 public:
  Loader(const Model& model, std::span<const Row> rows, Geometry geometry, Observer& observer)
      : model_(model), rows_(rows), geometry_(geometry), observer_(observer) {}

  template <class Number>
  LoadedModel load() const {
    LoadedModel loaded;
    for (const Row row : rows_) loaded.words.emplace_back(model_.word(row));
    loaded.columns = is_given(geometry_) ? rows_.size() : model_.dim();
    auto& numbers = loaded.numbers.emplace<std::vector<Number>>();
    if (model_.is_sparse()) {
      read_sparse(numbers, loaded);
      return loaded;
    }
    numbers.resize(rows_.size() * loaded.columns);
    for_each_block([&](std::size_t first, std::span<const Row> some) {
      const auto out =
          std::span(numbers).subspan(first * loaded.columns, some.size() * loaded.columns);
      is_given(geometry_) ? read_given(some, out) : model_.read(some, out);
    });
    return loaded;
  }

 private:
  template <class Read>
  void for_each_block(Read read) const {
    const std::size_t at_once = std::max<std::size_t>(16, (std::size_t{1} << 18) / model_.dim());
    const std::size_t blocks = (rows_.size() + at_once - 1) / at_once;
    StageProgress progress(observer_, "reading vectors", blocks);
    parallel_for(blocks, [&](std::size_t block) {
      stop_if_asked(observer_);
      const auto rest = rows_.subspan(block * at_once);
      read(block * at_once, rest.first(std::min(at_once, rest.size())));
      progress.step();
    });
  }

  template <class Number>
  void read_given(std::span<const Row> some, std::span<Number> out) const {
    const bool is_negated = gives_similarities(geometry_);
    std::vector<Number> cells(some.size() * model_.dim());
    model_.read(some, std::span(cells));
    for (std::size_t i = 0; i < out.size(); ++i) {
      const Number cell = cells[i / rows_.size() * model_.dim() + rows_[i % rows_.size()]];
      out[i] = is_negated ? 0 - cell : cell;
    }
  }

  template <class Number>
  void read_sparse(std::vector<Number>& numbers, LoadedModel& loaded) const {
    std::vector<SparseRow> all(rows_.size());
    for_each_block([&](std::size_t first, std::span<const Row> some) {
      model_.read_sparse(some, std::span(all).subspan(first, some.size()));
    });
    loaded.row_starts = {0};
    for (SparseRow& row : all) {
      for (const auto [column, value] : std::exchange(row, {})) {
        loaded.number_columns.push_back(static_cast<std::int32_t>(column));
        numbers.push_back(static_cast<Number>(value));
      }
      loaded.row_starts.push_back(std::ssize(numbers));
    }
  }

  const Model& model_;
  std::span<const Row> rows_;
  Geometry geometry_;
  Observer& observer_;
};

}  // namespace

LoadedModel load_rows(const Model& model, std::span<const Row> rows, Geometry geometry,
                      Observer& observer) {
  const Loader loader(model, rows, geometry, observer);
  return model.precision() == Precision::float32 ? loader.load<float>() : loader.load<double>();
}

LoadedModel load_model(const ModelSource& source, const ReadOptions& reading, Observer& observer) {
  LoadedModel loaded;
  with_threads(available_cores(), [&] {
    const std::unique_ptr<Model> model = open_model(source, reading);
    for (const std::string& note : model->notes()) observer.note(note);
    for (const std::string& warning : model->warnings()) observer.warning(warning);
    std::vector<Row> rows;
    for (Row row = 0; row < model->rows(); ++row) {
      if (!model->word(row).empty()) rows.push_back(row);
    }
    model->select(rows);
    loaded = load_rows(*model, rows, source.geometry, observer);
  });
  return loaded;
}

}  // namespace rsa
