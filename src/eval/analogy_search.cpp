#include "eval/analogy_search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "cpu/analogy_screen.hpp"
#include "cpu/product.hpp"
#include "gpu/analogy_screen.hpp"

namespace rsa::eval {
namespace {

using cpu::in_whole_strips;
using cpu::kStripRows;

// The cosines of a section's words with such a tile stay in the level-2 cache.
constexpr std::size_t kLargestTile = 10 * kStripRows;
constexpr std::size_t kMostAsked = 4096;
constexpr std::size_t kMostQuestions = std::size_t{1} << 18;
constexpr std::size_t kMostScreensPerGpu = 16;

// Bytes of a row in float64 and float32, of a cosine in both, and of a question's state.
constexpr std::size_t kNumberBytes = 16;
constexpr std::size_t kCosineBytes = 12;
constexpr std::size_t kQuestionBytes = 64;

std::size_t row_bytes(const Space& space) {
  return space.has_sparse_cosines() ? 0 : space.model.dim() * kNumberBytes;
}

struct Best {
  double score = -INFINITY;
  Row row = kNoRow;

  void see(const Best& next) {
    if (next.score > score || (next.score == score && next.row < row)) *this = next;
  }

  /// Below the score, so that a word that ties with it is not passed over.
  float floor() const { return static_cast<float>(score - 0x1p-22 * (1 + std::abs(score))); }
};

// Consecutive questions with few enough distinct words for one pass over the vocabulary.
struct Batch {
  std::vector<Row> asked;
  std::unordered_map<Row, std::uint32_t> number_of;
  std::vector<Triple> questions;

  Batch(std::span<const Triple> left, std::size_t most_asked) {
    for (const auto [a, b, c] : left) {
      if (asked.size() + 3 > most_asked) break;
      questions.push_back({add(a), add(b), add(c)});
    }
  }

 private:
  std::uint32_t add(Row row) {
    const auto [place, is_new] = number_of.try_emplace(row, asked.size());
    if (is_new) asked.push_back(row);
    return place->second;
  }
};

// What the workers of one pass share.
struct Pass {
  const Space& space;
  const Candidates& candidates;
  const Batch& batch;
  std::size_t tile_size = 0;

  // The question words' unit rows: the first two, or else the third.
  std::vector<double> wide = {};
  std::vector<float> narrow = {};
  std::optional<SparseIndex> sparse = {};

  std::atomic<std::size_t> next_word = 0;
  std::mutex mutex = {};
  std::vector<ByMetric<Best>> best = {};

  void read_asked() {
    best.resize(batch.questions.size());
    if (space.has_sparse_cosines()) {
      sparse.emplace(read_sparse_directions(space, batch.asked));
      return;
    }
    wide.resize(batch.asked.size() * space.model.dim());
    read_directions(space, batch.asked, wide);
    narrow.assign(wide.begin(), wide.end());
    narrow.resize(in_whole_strips(batch.asked.size()) * space.model.dim());
  }
};

// Takes tiles of the vocabulary until none is left.
class TileWorker {
 public:
  explicit TileWorker(Pass& pass)
      : pass_(pass),
        batch_(pass.batch),
        dim_(pass.space.model.dim()),
        best_(batch_.questions.size()) {}

  /// Without a screen if the space is sparse.
  void run(AnalogyScreen* screen) {
    if (screen != nullptr) {
      screen->start(
          {dim_, batch_.asked.size(), pass_.narrow.data(), batch_.questions, pass_.tile_size});
    }
    share_best();
    while (take_tile()) {
      screen != nullptr ? search_dense(*screen) : search_sparse();
      share_best();
    }
  }

 private:
  bool take_tile() {
    const auto& [rows, barred] = pass_.candidates;
    const std::size_t first = pass_.next_word.fetch_add(pass_.tile_size);
    if (first >= rows.size()) return false;
    rows_ = rows.subspan(first, std::min(pass_.tile_size, rows.size() - first));
    stride_ = in_whole_strips(rows_.size());
    cosines_ = cosine_memory_.take<double>(batch_.asked.size() * stride_);
    has_cosines_.assign(batch_.asked.size(), false);
    barred_.clear();
    for (auto next = std::ranges::lower_bound(barred, rows_.front(), {}, &BarredRow::row);
         next != barred.end() && next->row <= rows_.back(); ++next) {
      const auto asked = batch_.number_of.find(next->asked);
      if (asked == batch_.number_of.end()) continue;
      const auto word = std::ranges::lower_bound(rows_, next->row) - rows_.begin();
      barred_.push_back({asked->second, static_cast<std::uint32_t>(word)});
    }
    return true;
  }

  // The higher the scores to beat, the fewer words need a second look.
  void share_best() {
    const std::scoped_lock lock(pass_.mutex);
    for (std::size_t i = 0; i < best_.size(); ++i) {
      pass_.best[i].add.see(best_[i].add);
      pass_.best[i].mul.see(best_[i].mul);
      best_[i] = pass_.best[i];
    }
  }

  void search_dense(AnalogyScreen& screen) {
    wide_ = wide_memory_.take<double>(rows_.size() * dim_);
    read_directions(pass_.space, rows_, wide_);
    const std::span<float> narrow = narrow_memory_.take<float>(stride_ * dim_);
    std::fill(std::ranges::copy(wide_, narrow.begin()).out, narrow.end(), 0.0F);
    floors_.resize(best_.size());
    leaders_.resize(best_.size());
    for (std::size_t i = 0; i < best_.size(); ++i) {
      floors_[i] = {best_[i].add.floor(), best_[i].mul.floor()};
    }
    screen.screen({rows_.size(), narrow.data(), barred_, floors_}, leaders_);
    for (std::size_t i = 0; i < best_.size(); ++i) settle(i);
  }

  // Mostly the leaders fall short, or are far enough ahead to be the only words worth scoring.
  void settle(std::size_t question) {
    const auto& [add, mul] = leaders_[question];
    const ByMetric<Best>& best = best_[question];
    const auto may_win = [](float bound, const Best& rival) {
      return bound > -INFINITY && bound >= rival.score;
    };
    const std::uint32_t first = may_win(add.bound, best.add) ? add.word : kNoRow;
    if (first != kNoRow) score_word(question, first);
    if (mul.word != first && may_win(mul.bound, best.mul)) score_word(question, mul.word);
    if (may_win(add.others, best.add) || may_win(mul.others, best.mul)) score_tile(question);
  }

  void search_sparse() {
    const std::vector<SparseRow> units = read_sparse_directions(pass_.space, rows_);
    std::vector<double> column(batch_.asked.size());
    for (std::size_t word = 0; word < rows_.size(); ++word) {
      pass_.sparse->multiply(units[word], column);
      for (std::size_t i = 0; i < column.size(); ++i) cosines_[i * stride_ + word] = column[i];
    }
    for (std::uint32_t asked = 0; asked < column.size(); ++asked) finish_cosines(asked);
    for (std::size_t i = 0; i < best_.size(); ++i) score_tile(i);
  }

  void score_word(std::size_t question, std::size_t word) {
    const auto [a, b, c] = batch_.questions[question];
    see(question, word, cosine(a, word), cosine(b, word), cosine(c, word));
  }

  void score_tile(std::size_t question) {
    const auto [a, b, c] = batch_.questions[question];
    const cpu::QuestionCosines<double> tile = {cosines_of(a), cosines_of(b), cosines_of(c),
                                               rows_.size()};
    const ByMetric<Best>& best = best_[question];
    for (cpu::WordRun run;;) {
      run = cpu::next_contenders(tile, run.end, {best.add.score, best.mul.score});
      if (run.end == 0) return;
      for (std::size_t word = run.begin; word < std::min(run.end, tile.words); ++word) {
        see(question, word, tile.a[word], tile.b[word], tile.c[word]);
      }
    }
  }

  void see(std::size_t question, std::size_t word, double a, double b, double c) {
    const ByMetric<double> scores = AnalogyRule<double>{}(a, b, c);
    best_[question].add.see({scores.add, rows_[word]});
    best_[question].mul.see({scores.mul, rows_[word]});
  }

  double cosine(std::size_t asked, std::size_t word) const {
    return dot(std::span(pass_.wide).subspan(asked * dim_, dim_), wide_.subspan(word * dim_, dim_));
  }

  const double* cosines_of(std::uint32_t asked) {
    double* const row = &cosines_[asked * stride_];
    if (has_cosines_[asked]) return row;
    for (std::size_t word = 0; word < rows_.size(); ++word) row[word] = cosine(asked, word);
    finish_cosines(asked);
    return row;
  }

  void finish_cosines(std::uint32_t asked) {
    const std::span<double> row = cosines_.subspan(asked * stride_, stride_);
    std::ranges::fill(row.subspan(rows_.size()), NAN);
    for (const Barred& barred : barred_) {
      if (barred.asked == asked) row[barred.word] = NAN;
    }
    has_cosines_[asked] = true;
  }

  Pass& pass_;
  const Batch& batch_;
  std::size_t dim_;
  std::vector<ByMetric<Best>> best_;
  std::vector<ByMetric<float>> floors_;
  std::vector<ByMetric<Leader>> leaders_;

  // Of the present tile.
  std::span<const Row> rows_;
  std::size_t stride_ = 0;
  std::vector<Barred> barred_;
  std::span<double> wide_;
  std::span<double> cosines_;  // A row for each question word, filled when first needed.
  std::vector<bool> has_cosines_;

  Buffer wide_memory_;
  Buffer narrow_memory_;
  Buffer cosine_memory_;
};

}  // namespace

AnalogySearch::AnalogySearch(std::vector<int> gpus, std::size_t threads, std::size_t memory)
    : gpus_(std::move(gpus)), memory_(memory), screens_(threads) {}

std::size_t AnalogySearch::least_memory(const Space& space) {
  return 4 * kStripRows * (row_bytes(space) + kStripRows * kCosineBytes);
}

AnalogyScreen& AnalogySearch::screen_of(std::size_t worker) {
  std::unique_ptr<AnalogyScreen>& screen = screens_[worker];
  if (!screen) {
    screen = gpus_.empty() ? cpu::make_analogy_screen()
                           : gpu::make_analogy_screen(gpus_[worker % gpus_.size()]);
  }
  return *screen;
}

std::vector<ByMetric<Row>> AnalogySearch::answer(const Space& space, const Candidates& candidates,
                                                 std::span<const Triple> questions) {
  // A quarter of the memory is for the question words, and half for the workers.
  const bool sparse = space.has_sparse_cosines();
  const std::size_t most_asked = std::clamp(
      memory_ / 4 / (row_bytes(space) + kStripRows * kCosineBytes), kStripRows, kMostAsked);
  const std::size_t most_questions =
      std::clamp<std::size_t>(memory_ / 8 / kQuestionBytes, 1, kMostQuestions);
  const std::size_t threads = gpus_.empty() || sparse
                                  ? screens_.size()
                                  : std::min(screens_.size(), gpus_.size() * kMostScreensPerGpu);

  std::vector<ByMetric<Row>> answers;
  while (answers.size() < questions.size()) {
    const auto left = questions.subspan(answers.size());
    const Batch batch(left.first(std::min(left.size(), most_questions)), most_asked);
    const std::size_t state_bytes = batch.questions.size() * kQuestionBytes;
    const std::size_t strip_bytes =
        kStripRows * (row_bytes(space) + in_whole_strips(batch.asked.size()) * kCosineBytes);
    const std::size_t share = memory_ / 2 / threads;
    const std::size_t strips = std::clamp<std::size_t>(
        (share - std::min(share, state_bytes)) / strip_bytes, 1, kLargestTile / kStripRows);
    Pass pass{space, candidates, batch, strips * kStripRows};
    const std::size_t workers =
        std::min({threads, divide_up(candidates.rows.size(), pass.tile_size),
                  std::max<std::size_t>(1, memory_ / 2 / (state_bytes + strips * strip_bytes))});

    pass.read_asked();
    parallel_for(workers, [&](std::size_t worker) {
      try {
        TileWorker(pass).run(sparse ? nullptr : &screen_of(worker));
      } catch (...) {
        pass.next_word = candidates.rows.size();  // The others stop too.
        throw;
      }
    });
    for (const auto& [add, mul] : pass.best) answers.push_back({add.row, mul.row});
  }
  return answers;
}

}  // namespace rsa::eval
