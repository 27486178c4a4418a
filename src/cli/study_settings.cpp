#include "cli/study_settings.hpp"

#include <fmt/format.h>

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "cli/config.hpp"
#include "cli/shard_option.hpp"
#include "io/output_file.hpp"
#include "tasks/plan/own_buckets.hpp"

namespace rsa::cli {
namespace {

constexpr std::string_view kDefaultOut = "rsa.h5";

}  // namespace

std::vector<Option> StudySettings::table() {
  Binding buckets = into(options.buckets);
  buckets.in_folder = with_words_in;
  Binding out = into(options.out);
  out.initial = kDefaultOut;
  Binding sample_size = into(options.sample_size);
  sample_size.set = [this, set_number = sample_size.set](const std::string& text) {
    if (lowercase(text) != "all") return set_number(text);
    options.sample_size = kAllWords;
  };
  const Binding shard = {.set = [this](const std::string& text) {
    is_slurm_task = text == kSlurmShard;
    if (!is_slurm_task) options.shard = parse_shard(text);
  }};
  return {{"--models", "FILE...", into(options.models, options.more_lists),
           "One or more lists of models: a path, or name,path, on each line. Formats and further "
           "fields "
           "are listed below"},
          {"--lowercase", "", into(options.lowercase), "Match words whatever their case"},
          {"--accept-row-count", "", into(options.accept_row_count),
           "Read a model whose header names another number of rows than it has"},
          {"--bucket", "NAME...", buckets,
           comma_list(bucket_names()) + " for these ten, from Lenci et al. 2022 (default: all). "
                                        "Or your own, such as NAME=pos:VERB,count:1-240 "
                                        "for rare verbs; rank:1-5000 keeps the most frequent, "
                                        "and words:FILE those listed"},
          {"--freq-bins", "K", into(options.freq_bins),
           "K buckets, from the most frequent words to the rarest, spaced logarithmically"},
          {"--samples", "N", into(options.samples),
           "Samples per bucket (default: 100 of all, 10 of mid-freq and of low-freq, 4 of "
           "each -mid)"},
          {"--sample-size", "N", sample_size,
           "Words per sample, or 'all' for a bucket's words as one sample"},
          {"--seed", "N", into(options.seed), "The same seed draws the same samples"},
          {"--lexicon", "FILE", into(options.lexicon),
           "The lexicon. Without it, the first model's row order stands for frequency"},
          {"--low-count", "LOW:HIGH", into(options.low_count),
           "The counts of low-freq; mid-freq and the parts of speech lie above"},
          {"--samples-from", "FILE...", into(options.samples_from),
           "Use the samples of an earlier result, or of a file with one a line and commas "
           "between the words"},
          {"--whole", "", into(options.whole),
           "Draw no samples, but compare every pair of words in each bucket, to within 1e-4"},
          {"--measure", "NAME,...", into(options.measures),
           "Further measures, from those listed below"},
          {"--neighbours", "K", into(options.neighbours),
           "How many of each word's nearest neighbours the measure knn compares"},
          {"--control", "NAME", into(options.control),
           "Add what is left of rho once a third RSM is accounted for: that of a model of the "
           "list, or "
           "'frequency' for that of the lexicon's log counts"},
          {"--permutations", "N", into(options.permutations),
           "Add a p-value for rho (Mantel's test) by shuffling the words N times, such as 999"},
          {"--bootstrap", "N", into(options.bootstrap),
           "Add a standard error for rho by resampling the words N times, such as 1000"},
          {"--target", "GROUP", into(options.target),
           "Score and test the other models against this group, such as subjects or raters, or "
           "against one model. Goes with --bootstrap"},
          {"--per-word", "", into(options.per_word),
           "Add each word's own agreement, for rsa-gpu summary --words"},
          {"--device", "NAME", into(options.device),
           "auto, cpu, cuda, or certain GPUs such as cuda:0,1"},
          {"--threads", "N", into(options.threads),
           fmt::format("CPU threads (default: every core, here {})", available_cores())},
          {"--memory", "SIZE", bytes_into(options.memory),
           fmt::format("Limit on working buffers, such as 400M or 8G (default: half of the "
                       "memory, here {})",
                       byte_size(default_working_memory()))},
          {"--shard", "K/N", shard,
           "Compute only part (shard) K, from 0, of N; rsa-gpu merge joins them. 'slurm' takes "
           "both from a Slurm job array"},
          {"--out", "FILE", out, "The result, in HDF5"},
          {"--force", "", into(options.force),
           "Replace the result if it exists, and another run's unfinished work"},
          {std::string(kConfigOption), "FILE", into(config),
           "Take options from a TOML file; the command line overrides it"},
          {"--dry-run", "", into(dry_run), "Check every input and print the plan, then stop"},
          {"--timings", "", into(options.timings), "Say where the time and memory went"},
          {"--quiet", "", into(quiet), "Print only warnings and errors"}};
}

void StudySettings::name_output() {
  const bool names_own_output = is_slurm_task || (options.shard && options.out.empty());
  if (options.out.empty()) options.out = kDefaultOut;
  if (is_slurm_task) options.shard = slurm_shard(options.out);
  if (names_own_output) options.out = shard_path(options.out, options.shard.value());
  refuse_input_as_output(options.out, {&config, 1});
}

}  // namespace rsa::cli
