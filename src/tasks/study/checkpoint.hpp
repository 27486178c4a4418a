#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/engine.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/journal.hpp"
#include "formats/results/model_proof.hpp"
#include "formats/results/study_facts.hpp"
#include "formats/results/target_values.hpp"
#include "io/output_file.hpp"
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
std::filesystem::path tile_journal_path(const OutputFile& out);

/// A run's finished samples, in a journal beside its output. The finished tiles of a whole pool are
/// in a second journal of one record, which is replaced each time.
class Checkpoint {
 public:
  /// `study` is planned. Throws as Journal's constructor does.
  Checkpoint(const OutputFile& out, Journal::Access access, const Result& study,
             Observer& observer);

  /// Whether work that comes with those proofs may be kept. It may throw InputError instead.
  using Trust = std::function<bool(const ModelProofs&)>;

  /// Visits what an earlier run with these facts saved on this kind of device; a sample may come
  /// twice. Throws InputError on another run's journal, or if `if_other` allows, starts afresh.
  void resume(Facts run, std::string_view device, IfExists if_other,
              const std::function<void(const Outcome&)>& visit, const Trust& trust = {});

  /// The error for a journal of a run that differs. `changes` are whole lines.
  static InputError of_another_run(const std::filesystem::path& journal, std::string_view changes);

  /// They go into the journal with the next sample or tiles, if they are new.
  void set_proofs(const ModelProofs& proofs) { proofs_ = proofs; }

  /// Whether nothing would be lost with the journal, given the output of a run with these facts.
  /// Throws InputError if it is no journal.
  bool is_covered_by(const Facts& run);

  /// After resume(), with write access. Throws RunError.
  void save(const Outcome& outcome);

  /// After resume(): offers `restore` the state of so many bytes that was saved for the sample, if
  /// there is one. Gives its answer.
  bool resume_tiles(std::size_t sample, std::size_t bytes,
                    const std::function<bool(std::string_view)>& restore);
  /// After resume_tiles(): replaces the saved state. An empty one only removes it. Throws RunError.
  void save_tiles(std::size_t sample, std::string_view state);
  bool has_tiles() const;
  const std::filesystem::path& tiles_path() const { return tiles_path_; }

  /// Removes both journals, whose work is in a result by now.
  void discard();

  /// Roughly the disk that so many samples take.
  std::uint64_t bytes_for(std::size_t samples) const { return samples * record_bytes(); }

  const Journal& journal() const { return journal_; }

 private:
  bool is_of(Journal& journal, const Facts& run);
  void read_proofs();
  void save_proofs();
  void remove_tiles();
  std::size_t record_bytes() const;
  Outcome decode(std::string_view record) const;

  Journal journal_;
  std::filesystem::path tiles_path_;
  std::optional<OutputFile> tiles_out_;
  std::string header_;
  ModelProofs proofs_;
  ModelProofs saved_proofs_;
  bool keeps_tiles_ = false;  // Those of an earlier run.
  Journal::Access access_;
  std::size_t models_;
  bool lowercase_;
  std::vector<std::string> further_;  // Besides Spearman's rho.
  std::size_t word_values_ = 0;       // Of the largest sample, since all records have one size.
  TargetShape target_;
  Observer& observer_;
};

}  // namespace rsa
