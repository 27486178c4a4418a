#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "engine/engine.hpp"
#include "results/journal.hpp"
#include "results/measure_table.hpp"
#include "results/output_file.hpp"
#include "results/study_facts.hpp"
#include "rsa/observer.hpp"

namespace rsa {

/// All that is kept of a sample once it is compared.
struct Outcome {
  std::size_t sample = 0;  ///< Counted through all buckets of the run.
  /// Of this sample alone. From a journal, word_spearman is padded to the largest sample's size.
  BucketResult values;
  std::vector<RowFacts> rows;  ///< One per model.
};

std::filesystem::path journal_path(const OutputFile& out);

/// A run's finished samples, in a journal beside its output.
class Checkpoint {
 public:
  /// `study` is planned. Throws as Journal's constructor does.
  Checkpoint(const OutputFile& out, Journal::Access access, const Result& study,
             Observer& observer);

  /// Visits what an earlier run with these facts saved on this kind of device; a sample may come
  /// twice. Throws InputError on another run's journal, or if `if_other` allows, starts afresh.
  void resume(Facts run, std::string_view device, IfExists if_other,
              const std::function<void(const Outcome&)>& visit);

  /// Whether nothing would be lost with the journal, given the output of a run with these facts.
  /// Throws InputError if it is no journal.
  bool is_covered_by(const Facts& run);

  /// After resume(), with write access. Throws RunError.
  void save(const Outcome& outcome);

  /// Roughly the disk that so many samples take.
  std::uint64_t bytes_for(std::size_t samples) const { return samples * record_bytes(); }

  Journal& journal() { return journal_; }

 private:
  bool is_of(const Facts& run);
  std::size_t record_bytes() const;
  Outcome decode(std::string_view record) const;

  Journal journal_;
  Journal::Access access_;
  std::size_t models_;
  std::vector<Measure> further_;  // Besides Spearman's rho.
  std::size_t word_values_ = 0;   // Of the largest sample, since all records have one size.
  Observer& observer_;
};

}  // namespace rsa
