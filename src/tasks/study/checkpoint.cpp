#include "tasks/study/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "rsa/study.hpp"
#include "tasks/study/other_release.hpp"

namespace rsa {
namespace {

// In place of a sample's number, it marks a record of proofs. Releases that know none pass over it.
constexpr std::uint64_t kProofRecord = UINT64_MAX;

// A header is the program's version and then the facts, a line each.
std::string header_of(const Facts& run) {
  std::string header(version());
  for (const std::string& line : run) header += '\n' + line;
  return header;
}

Facts facts_in(std::string_view header) {
  Facts facts;
  for (std::size_t at = header.find('\n'); at != header.npos;) {
    const std::size_t start = at + 1;
    at = header.find('\n', start);
    facts.push_back(as_written_now(header.substr(start, at - start)));
  }
  return facts;
}

template <typename Number>
void put(std::string& record, Number number) {
  record.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename Number>
Number take(std::string_view& record) {
  Number number{};
  std::memcpy(&number, record.data(), sizeof number);
  record.remove_prefix(sizeof number);
  return number;
}

template <typename Number>
void put_all(std::string& record, const std::vector<Number>& numbers) {
  record.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
}

template <typename Number>
void take_all(std::string_view& record, std::vector<Number>& numbers, std::size_t count) {
  numbers.resize(count);
  for (Number& number : numbers) number = take<Number>(record);
}

// A symmetric matrix is stored a row at a time, each from its diagonal on.
void put_row(std::string& record, const std::vector<double>& matrix, std::size_t models,
             std::size_t a) {
  for (std::size_t b = a; b < models; ++b) put(record, matrix[a * models + b]);
}

void take_row(std::string_view& record, std::vector<double>& matrix, std::size_t models,
              std::size_t a) {
  matrix.resize(models * models);
  for (std::size_t b = a; b < models; ++b) {
    matrix[a * models + b] = matrix[b * models + a] = take<double>(record);
  }
}

}  // namespace

std::filesystem::path journal_path(const OutputFile& out) {
  return out.target().string() + ".journal";
}

std::filesystem::path tile_journal_path(const OutputFile& out) {
  return out.target().string() + ".tiles";
}

Checkpoint::Checkpoint(const OutputFile& out, Journal::Access access, const Result& study,
                       Observer& observer)
    : journal_(journal_path(out), access),
      tiles_path_(tile_journal_path(out)),
      access_(access),
      models_(study.models.size()),
      lowercase_(study.provenance.lowercase),
      further_(study.method.measures),
      target_(target_shape(study)),
      observer_(observer) {
  for (const BucketResult& bucket : study.buckets) {
    word_values_ = std::max(word_values_, word_values(study, bucket.samples.sample_size));
  }
  if (!journal_.is_unguarded()) return;
  observer_.note(fmt::format("{} has no file locks, so a second run on this output goes unnoticed",
                             out.folder().string()));
}

void Checkpoint::resume(Facts run, std::string_view device, IfExists if_other,
                        const std::function<void(const Outcome&)>& visit, const Trust& trust) {
  run.push_back(device_fact(device));
  header_ = header_of(run);
  const auto is_ours = [&](Journal& journal, const std::function<bool()>& is_trusted) {
    try {
      return is_of(journal, run) && is_trusted();
    } catch (const InputError&) {
      if (if_other != IfExists::replace) throw;
      observer_.note(fmt::format("Starting afresh: {} is not this run's, and {} replaces it",
                                 journal.path().string(), option("force")));
      return false;
    }
  };
  bool has_other_rows = false;
  const bool resumes = is_ours(journal_, [&] {
    read_proofs();
    has_other_rows = true;  // Also if the next line throws.
    has_other_rows = trust && !trust(saved_proofs_);
    return !has_other_rows;
  });
  Journal tiles(tiles_path_, Journal::Access::read);
  keeps_tiles_ = is_ours(tiles, [&] { return !has_other_rows; });
  if (!keeps_tiles_ && access_ == Journal::Access::write) remove_tiles();
  if (resumes) {
    const std::size_t unsound = journal_.read_records(record_bytes(), [&](std::string_view record) {
      if (const Outcome outcome = decode(record); outcome.sample != kProofRecord) visit(outcome);
    });
    if (unsound == 0) return;
    observer_.note(fmt::format("{}: passed over {}", journal_.path().string(),
                               counted(unsound, "torn or damaged record")));
  } else if (access_ == Journal::Access::write) {
    journal_.restart(header_);
    saved_proofs_.clear();
  }
}

InputError Checkpoint::of_another_run(const std::filesystem::path& journal,
                                      std::string_view changes) {
  return input_error(
      journal, "this holds the unfinished work of a run that differs",
      fmt::format(
          "{}to resume that run, undo the change; to start afresh, add {} or choose another {}",
          changes, option("force"), option("out")));
}

bool Checkpoint::is_covered_by(const Facts& run) {
  const auto is_covered = [&](Journal& journal) {
    const std::optional<std::string> header = journal.read_header();
    if (!header || !journal.has_records()) return true;
    Facts facts = facts_in(*header);
    std::erase_if(facts, is_device_fact);
    return facts == run;
  };
  Journal tiles(tiles_path_, Journal::Access::read);
  return is_covered(journal_) && is_covered(tiles);
}

bool Checkpoint::resume_tiles(std::size_t sample, std::size_t bytes,
                              const std::function<bool(std::string_view)>& restore) {
  if (access_ == Journal::Access::write) tiles_out_.emplace(tiles_path_, IfExists::replace);
  // The samples go in order, so only the first that is left can have any.
  if (!std::exchange(keeps_tiles_, false)) return false;
  Journal tiles(tiles_path_, Journal::Access::read);
  if (!tiles.read_header()) return false;
  bool restored = false;
  tiles.read_records(sizeof(std::uint64_t) + bytes, [&](std::string_view record) {
    restored = take<std::uint64_t>(record) == sample && restore(record);
  });
  if (!restored) {
    observer_.note(fmt::format("{}: passed over, as it is damaged or of a finished bucket",
                               tiles_path_.string()));
  }
  return restored;
}

void Checkpoint::save_tiles(std::size_t sample, std::string_view state) {
  if (state.empty() || !tiles_out_) return remove_tiles();
  save_proofs();
  std::string record;
  put<std::uint64_t>(record, sample);
  record += state;
  tiles_out_.value().write([&](const std::filesystem::path& temporary) {
    Journal::write_at_once(temporary, header_, record);
  });
}

bool Checkpoint::has_tiles() const {
  std::error_code absent;
  return std::filesystem::exists(tiles_path_, absent);
}

void Checkpoint::remove_tiles() {
  std::error_code ignored;
  std::filesystem::remove(tiles_path_, ignored);
}

void Checkpoint::discard() {
  remove_tiles();
  journal_.discard();
}

void Checkpoint::save(const Outcome& outcome) {
  save_proofs();
  std::string record;
  record.reserve(record_bytes());
  put<std::uint64_t>(record, outcome.sample);
  for (std::size_t a = 0; a < models_; ++a) {
    put<std::uint32_t>(record, outcome.rows[a].zero_rows);
    put<std::uint32_t>(record, outcome.rows[a].repeated_rows);
    put_row(record, outcome.values.spearman, models_, a);
  }
  for (const std::string& measure : further_) {
    for (std::size_t a = 0; a < models_; ++a) {
      put_row(record, values_in(outcome.values, measure), models_, a);
    }
  }
  target_.for_each_field(
      [&](auto field, std::size_t /*count*/) { put_all(record, outcome.values.*field); });
  put_all(record, outcome.values.word_spearman);
  record.resize(record_bytes());
  journal_.append(record);
}

// The last hold for all the work, as each run has checked the earlier ones.
void Checkpoint::read_proofs() {
  journal_.read_records(record_bytes(), [&](std::string_view record) {
    if (take<std::uint64_t>(record) != kProofRecord) return;
    saved_proofs_.resize(models_);
    for (ModelProof& proof : saved_proofs_)
      proof = {take<std::uint64_t>(record), take<std::uint64_t>(record)};
  });
  journal_.read_header();  // Back to the first record.
}

// A sample has two counts and at least one rho for each model, so they fit in its record.
void Checkpoint::save_proofs() {
  if (proofs_ == saved_proofs_) return;
  std::string record;
  put(record, kProofRecord);
  for (const auto& [files, rows] : proofs_) {
    put(record, files);
    put(record, rows);
  }
  record.resize(record_bytes());
  journal_.append(record);
  saved_proofs_ = proofs_;
}

// False for a journal that holds nothing of use. Throws InputError for another run's.
bool Checkpoint::is_of(Journal& journal, const Facts& run) {
  const std::optional<std::string> header = journal.read_header();
  if (!header || !journal.has_records()) return false;
  const std::string changes = differences(facts_in(*header), "then", run, "now");
  if (!changes.empty()) throw of_another_run(journal.path(), changes);
  const std::string begun_by = header->substr(0, header->find('\n'));
  if (begun_by != version()) {
    observer_.warning(fmt::format(
        "release {} began this run, so its last digits may differ from an unbroken run's{}",
        in_quotes(begun_by), other_rows_in(begun_by, lowercase_)));
  }
  return true;
}

std::size_t Checkpoint::record_bytes() const {
  return sizeof(std::uint64_t) + models_ * 2 * sizeof(std::uint32_t) +
         (1 + further_.size()) * pair_count(models_ + 1) * sizeof(double) + target_.sample_bytes() +
         word_values_ * sizeof(float);
}

Outcome Checkpoint::decode(std::string_view record) const {
  Outcome outcome = {take<std::uint64_t>(record), {}, {}};
  for (std::size_t a = 0; a < models_; ++a) {
    outcome.rows.push_back({take<std::uint32_t>(record), take<std::uint32_t>(record)});
    take_row(record, outcome.values.spearman, models_, a);
  }
  for (const std::string& measure : further_) {
    for (std::size_t a = 0; a < models_; ++a) {
      take_row(record, values_in(outcome.values, measure), models_, a);
    }
  }
  target_.for_each_field(
      [&](auto field, std::size_t count) { take_all(record, outcome.values.*field, count); });
  take_all(record, outcome.values.word_spearman, word_values_);
  return outcome;
}

}  // namespace rsa
