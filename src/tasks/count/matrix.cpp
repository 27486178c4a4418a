#include "tasks/count/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>
#include <tuple>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/stage_progress.hpp"
#include "tasks/count/runs.hpp"

// Each thread counts a batch of the corpus into a run. Once the columns' totals are known, each
// thread adds up a band of rows from all the runs, and weights it.

namespace rsa::count {
namespace {

constexpr std::size_t kBandCells = std::size_t{1} << 17;
constexpr std::size_t kLargestBatch = std::size_t{1} << 30;  // In bytes.
constexpr std::uint32_t kNoColumn = UINT32_MAX;
constexpr double kSmoothing = 0.75;  // Levy et al.'s (2015).

std::vector<Band> bands_of(std::span<const LexiconEntry> words, std::size_t per_token) {
  std::vector<Band> bands;
  std::uint64_t cells = kBandCells;
  for (WordId word = 0; word < words.size(); ++word) {
    const std::uint64_t most = words[word].count * per_token;
    cells += most;
    if (cells > kBandCells) {
      bands.push_back({word, word});
      cells = most;
    }
    ++bands.back().end;
  }
  return bands;
}

class MatrixCounter {
 public:
  MatrixCounter(const corpus::NumberedCorpus& corpus, const Contexts& contexts,
                const Options& options, const Resources& resources)
      : corpus_(corpus),
        contexts_(contexts),
        options_(options),
        resources_(resources),
        bands_(bands_of(corpus.words(), contexts.per_token())) {}

  CountMatrix count() && {
    if (contexts_.size() > INT32_MAX) {
      throw input_error("the corpus has over two billion contexts", "count it in parts");
    }
    count_runs(plan_batches());
    choose_columns();
    if (options_.weight == Weight::ppmi) smooth_totals();
    merge_bands();
    return std::move(matrix_);
  }

 private:
  // Decides how many threads fit, and gives the first passage of each batch, and the end.
  std::vector<std::size_t> plan_batches() {
    // A row's sums, the totals, and a row of cells as it is stored; the starts of a batch's words.
    const std::size_t fixed =
        contexts_.size() * (RowSums::kBytesPerColumn + 24) + corpus_.words().size() * 4;
    std::size_t all = 0;
    std::size_t largest = 0;
    for (std::size_t passage = 0; passage < corpus_.passages(); ++passage) {
      all += contexts_.bytes_of(passage);
      largest = std::max(largest, contexts_.bytes_of(passage));
    }
    // A batch passes over all words, which must not outweigh its tokens.
    const std::size_t least = fixed + std::max(largest, std::min(all, 8 * corpus_.words().size()));
    resources_.memory.require(2 * least, fmt::format("counting {} contexts", contexts_.size()),
                              options_.has(ContextKind::document)
                                  ? "choose larger " + option("documents")
                                  : "raise " + option("min_count"));
    const MemoryBudget memory = resources_.memory.part(2);
    workers_ = memory.fitting(2 * least, resources_.threads);
    const std::size_t room = memory.part(workers_).beside(fixed).fitting(1, kLargestBatch);
    const std::size_t batches = workers_ * (all / (workers_ * room) + 1);
    std::vector<std::size_t> starts = {0};
    for (std::size_t passage = 0, bytes = 0; passage < corpus_.passages(); ++passage) {
      const std::size_t more = contexts_.bytes_of(passage);
      if (bytes > 0 && (bytes > all / batches || bytes + more > room)) {
        starts.push_back(passage);
        bytes = 0;
      }
      bytes += more;
    }
    starts.push_back(corpus_.passages());
    return starts;
  }

  // Each worker's `work` sets up its scratch, and hands a step's work to the function that it gets.
  template <class Work>
  void share(std::string_view stage, std::size_t steps, const Work& work) const {
    StageProgress progress(resources_.observer, stage, steps);
    std::atomic<std::size_t> next = 0;
    parallel_for(std::min(workers_, steps), [&](std::size_t) {
      try {
        work([&](const std::function<void(std::size_t)>& do_step) {
          for (std::size_t step = 0; (step = next++) < steps; progress.step()) {
            stop_if_asked(resources_.observer);
            do_step(step);
          }
        });
      } catch (...) {
        next = steps;
        throw;
      }
    });
  }

  void count_runs(const std::vector<std::size_t>& starts) {
    runs_.resize(starts.size() - 1);
    totals_.resize(contexts_.size());
    std::mutex mutex;
    share("counting batches", runs_.size(), [&](const auto& for_my_steps) {
      RowSums row(contexts_.size());
      std::vector<std::uint64_t> totals(contexts_.size());
      for_my_steps([&](std::size_t i) {
        runs_[i] = Run(*contexts_.batch(starts[i], starts[i + 1]), bands_, row, totals,
                       resources_.store, resources_.observer);
      });
      const std::scoped_lock lock(mutex);
      std::ranges::transform(totals_, totals, totals_.begin(), std::plus{});
    });
  }

  void choose_columns() {
    if (std::ranges::all_of(totals_, std::logical_not{})) {
      throw input_error("no word has a context",
                        fmt::format("check that a sentence has several words, and {} and {}",
                                    option("min_count"), option("subsample")));
    }
    std::vector<std::uint32_t>& kept = matrix_.contexts;
    for (std::uint32_t context = 0; context < totals_.size(); ++context) {
      if (totals_[context] / contexts_.unit() >= options_.min_context_count)
        kept.push_back(context);
    }
    if (kept.empty()) {
      throw input_error(fmt::format("no context occurs {} times", options_.min_context_count),
                        fmt::format("lower {} to {} or less", option("min_context_count"),
                                    std::ranges::max(totals_) / contexts_.unit()));
    }
    if (const std::size_t most = options_.max_contexts.value_or(SIZE_MAX); kept.size() > most) {
      std::ranges::nth_element(kept, kept.begin() + static_cast<std::ptrdiff_t>(most),
                               [&](std::uint32_t a, std::uint32_t b) {
                                 return std::tie(totals_[b], a) < std::tie(totals_[a], b);
                               });
      kept.resize(most);
      std::ranges::sort(kept);
    }
    column_of_.assign(totals_.size(), kNoColumn);
    for (std::uint32_t column = 0; column < kept.size(); ++column)
      column_of_[kept[column]] = column;
  }

  void smooth_totals() {
    for (const std::uint32_t context : matrix_.contexts) {
      smoothed_.push_back(std::pow(static_cast<double>(totals_[context]), kSmoothing));
      smoothed_sum_ += smoothed_.back();
    }
  }

  void merge_bands() {
    matrix_.is_whole = options_.weight == Weight::count;
    matrix_.row_starts.resize(corpus_.words().size() + 1);
    matrix_.columns.resize(bands_.size());
    matrix_.values.resize(bands_.size());
    share("merging rows", bands_.size(), [&](const auto& for_my_steps) {
      RowSums row(matrix_.contexts.size());
      for_my_steps([&](std::size_t band) { merge(band, row); });
    });
    std::partial_sum(matrix_.row_starts.begin(), matrix_.row_starts.end(),
                     matrix_.row_starts.begin());
  }

  void merge(std::size_t band, RowSums& row) {
    if (options_.weight == Weight::count) {
      merge_as<std::int64_t>(band, row, [](std::uint64_t count, auto...) { return count; });
    } else if (options_.weight == Weight::harmonic) {
      const auto unit = static_cast<double>(contexts_.unit());
      merge_as<float>(band, row,
                      [&](std::uint64_t sum, auto...) { return static_cast<double>(sum) / unit; });
    } else {
      merge_as<float>(band, row, [&](std::uint64_t count, std::uint32_t column, double row_total) {
        const double observed = static_cast<double>(count) * smoothed_sum_;
        const double expected = row_total * smoothed_[column];
        return observed > expected ? std::log2(observed / expected) : 0;
      });
    }
  }

  template <class Value, class Weigh>
  void merge_as(std::size_t band, RowSums& row, const Weigh& weigh) {
    const auto [first, end] = bands_[band];
    std::vector<Run::Rows> sources(runs_.size());
    std::vector<std::uint32_t> columns;
    std::vector<Value> values;
    for (WordId word = first; word < end; ++word) {
      std::uint64_t row_total = 0;
      for (std::size_t run = 0; run < runs_.size(); ++run) {
        // A frequent word has a band to itself, of which only one run is then in memory.
        if (word == first) sources[run] = runs_[run].rows_of(band);
        sources[run].take([&](std::uint32_t context, std::uint64_t count) {
          if (column_of_[context] == kNoColumn) return;
          row.add(column_of_[context], count);
          row_total += count;
        });
        if (word + 1 == end) sources[run] = {};
      }
      const std::size_t cells_before = columns.size();
      row.sort();
      row.drain([&](std::uint32_t column, std::uint64_t count) {
        const auto value = static_cast<Value>(weigh(count, column, static_cast<double>(row_total)));
        if (value == 0) return;
        columns.push_back(column);
        values.push_back(value);
      });
      matrix_.row_starts[word + 1] = static_cast<std::int64_t>(columns.size() - cells_before);
    }
    matrix_.columns[band] = resources_.store.keep(columns);
    matrix_.values[band] = resources_.store.keep(values);
  }

  const corpus::NumberedCorpus& corpus_;
  const Contexts& contexts_;
  const Options& options_;
  const Resources& resources_;
  std::vector<Band> bands_;
  std::size_t workers_ = 1;
  std::vector<Run> runs_;
  std::vector<std::uint64_t> totals_;     // By context.
  std::vector<std::uint32_t> column_of_;  // Likewise.
  std::vector<double> smoothed_;          // By column.
  double smoothed_sum_ = 0;
  CountMatrix matrix_;
};

}  // namespace

CountMatrix count_matrix(const corpus::NumberedCorpus& corpus, const Contexts& contexts,
                         const Options& options, const Resources& resources) {
  return MatrixCounter(corpus, contexts, options, resources).count();
}

}  // namespace rsa::count
