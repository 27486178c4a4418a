#include "tasks/study/used_rows.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "base/stage_progress.hpp"
#include "base/wording.hpp"
#include "compare/cells.hpp"
#include "tasks/study/row_hash.hpp"

namespace rsa {
namespace {

// Some milliseconds of hashing.
constexpr std::uint64_t kMostNumbersOfSmallStudy = 1 << 22;

// Some seconds of a card's work. In a shorter run, reading the rows is most of what the host does.
constexpr std::uint64_t kCardCellsBeforeHashing = std::uint64_t{1} << 33;

bool is_small_study(const PlannedStudy& study) {
  std::uint64_t dims = 0;
  for (const Model* model : study.models) dims += model->dim();
  return dims * study.result.words.size() <= kMostNumbersOfSmallStudy;
}

// On Linux each thread has a priority of its own. A refusal only costs time.
void give_way_to_other_threads() {
  constexpr int kLowest = 19;
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kLowest);
}

}  // namespace

UsedRows::UsedRows(PlannedStudy& study, const StudyOptions& options, Faults faults,
                   Observer& observer)
    : study_(study),
      faults_(faults),
      observer_(observer),
      is_stored_(!options.out.empty()),
      is_whole_(options.whole),
      hashes_first_(is_stored_ && (options.shard || options.whole || is_small_study(study) ||
                                   std::ranges::count(study.stamps, 0) > 0)),
      words_(study.result.words.size()) {
  std::iota(words_.begin(), words_.end(), 0);
  for (const std::uint64_t stamp : study.stamps) proofs_.push_back({.files = stamp});
}

UsedRows::Changes UsedRows::compare_with(const ModelProofs& then) {
  std::vector<std::size_t> moved;
  std::vector<std::string> unknown;
  const auto name = [&](std::size_t model) { return in_quotes(study_.result.models[model]); };
  for (std::size_t model = 0; model < then.size(); ++model) {
    if (then[model].files != 0 && then[model].files == proofs_[model].files) {
      if (proofs_[model].rows == 0) proofs_[model].rows = then[model].rows;
    } else if (then[model].rows != 0) {
      moved.push_back(model);
    } else {
      unknown.push_back(name(model));
    }
  }
  if (!moved.empty()) {
    if (!is_selected_) want_others({});
    select_once();
    hash_now();
  }
  std::vector<std::string> edited;
  for (const std::size_t model : moved) {
    if (proofs_[model].rows != then[model].rows) edited.push_back(name(model));
  }
  return {comma_list(edited), comma_list(unknown)};
}

std::uint64_t UsedRows::want(std::span<const std::size_t> pending) {
  for (const std::size_t number : pending) study_.rows->want(study_.word_ids(number));
  if (is_selected_) return 0;
  needs_rows_ = !pending.empty() || (hashes_first_ && lacks_hashes());
  // Whole pools look at the later buckets before they begin.
  if (needs_rows_ && (is_whole_ || (is_stored_ && lacks_hashes()))) want_others(pending);
  return study_.rows->scratch_bytes();
}

void UsedRows::select() {
  if (needs_rows_) select_once();
  if (hashes_first_) hash_now();
}

const ModelProofs& UsedRows::proofs_after(std::size_t sample) {
  if (hashing_.valid() && hashing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    proofs_ = hashing_.get();
  }
  if (has_begun_hashing_ || !lacks_hashes()) return proofs_;
  cells_compared_ += proofs_.size() * cell_count(study_.bucket_of(sample).sample_size);
  if (study_.result.provenance.device.starts_with("cuda") &&
      cells_compared_ < kCardCellsBeforeHashing) {
    return proofs_;
  }
  has_begun_hashing_ = true;
  hashing_ = std::async(std::launch::async, [this, proofs = proofs_]() mutable {
    give_way_to_other_threads();
    for (std::size_t model = 0; model < proofs.size() && !is_cancelled_; ++model) {
      if (proofs[model].rows != 0) continue;
      proofs[model].rows = hash_of(model, [&] { return is_cancelled_.load(); });
    }
    return proofs;
  });
  return proofs_;
}

ModelProofs UsedRows::finish() {
  stop_hashing();
  ModelProofs lasting = proofs_;
  // Beside a hash, a stamp would only make the results of two copies differ.
  for (ModelProof& proof : lasting) (hashes_first_ ? proof.files : proof.rows) = 0;
  return lasting;
}

// Each word only once, since the draws tell an engine how often a row will be needed.
void UsedRows::want_others(std::span<const std::size_t> pending) {
  std::vector<bool> is_wanted(words_.size());
  for (const std::size_t number : pending) {
    for (const std::uint32_t word : study_.word_ids(number)) is_wanted[word] = true;
  }
  std::vector<std::uint32_t> others = words_;
  std::erase_if(others, [&](std::uint32_t word) { return is_wanted[word]; });
  study_.rows->want(others);
}

void UsedRows::select_once() {
  if (!std::exchange(is_selected_, true)) study_.rows->select(faults_);
}

void UsedRows::hash_now() {
  if (!lacks_hashes()) return;
  for_each_model("hashing models", proofs_.size(), faults_, observer_, [&](std::size_t model) {
    if (proofs_[model].rows != 0) return;
    proofs_[model].rows = hash_of(model, [&] {
      stop_if_asked(observer_);
      return false;
    });
  });
}

std::uint64_t UsedRows::hash_of(std::size_t model,
                                const std::function<bool()>& is_cancelled) const {
  const std::vector<std::uint32_t> held = study_.rows->words_in(model, words_);
  std::vector<Row> rows(held.size());
  study_.rows->sample(held)->find_rows(model, 0, rows);
  return hash_rows(*study_.models[model], std::move(rows), is_cancelled);
}

bool UsedRows::lacks_hashes() const {
  return std::ranges::count(proofs_, std::uint64_t{0}, &ModelProof::rows) > 0;
}

void UsedRows::stop_hashing() {
  is_cancelled_ = true;
  if (hashing_.valid()) hashing_.wait();
}

}  // namespace rsa
