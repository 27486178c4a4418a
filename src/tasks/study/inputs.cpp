#include "tasks/study/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/input_error.hpp"
#include "base/machine.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "compare/engine.hpp"
#include "devices/workers.hpp"
#include "formats/models/open_model.hpp"
#include "formats/results/hdf5_bytes.hpp"
#include "formats/tables/model_list.hpp"
#include "io/checksum.hpp"
#include "io/file.hpp"
#include "tasks/plan/buckets.hpp"
#include "tasks/plan/sampling.hpp"
#include "tasks/study/checkpoint.hpp"
#include "tasks/study/earlier_output.hpp"
#include "tasks/study/input_checks.hpp"
#include "tasks/study/listed_models.hpp"
#include "tasks/study/memory_model.hpp"
#include "tasks/study/method.hpp"
#include "tasks/study/model_fields.hpp"
#include "tasks/study/stored_counts.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostBands = 100;
constexpr std::size_t kMostPermutations = 1'000'000'000;
constexpr std::size_t kMostReplicates = 1'000'000;

std::vector<fs::path> input_paths(const StudyOptions& options,
                                  const std::vector<ListedModel>& listed) {
  std::vector<fs::path> paths = options.samples_from;
  for (const fs::path& file : word_list_files(options)) paths.push_back(file);
  for (const fs::path& file : lists_of(options)) paths.push_back(file);
  paths.push_back(options.lexicon);
  for (const fs::path& file : model_files(listed, options.out)) paths.push_back(file);
  return paths;
}

std::uint64_t fingerprint(const Lexicon& lexicon) {
  std::uint64_t hash = 0;
  for (const LexiconEntry& entry : lexicon.entries) {
    const auto frequency =
        lexicon.has_counts() ? entry.count : std::bit_cast<std::uint64_t>(entry.rate);
    for (const std::uint64_t part : {fnv1a(entry.word), frequency, fnv1a(entry.pos),
                                     std::bit_cast<std::uint64_t>(entry.pos_share)}) {
      hash = SplitMix64(hash ^ part).next();
    }
  }
  return hash;
}

std::uint64_t fingerprint(std::span<const std::string> words, std::uint64_t hash = 0) {
  for (const std::string& word : words) hash = SplitMix64(hash ^ fnv1a(word)).next();
  return hash;
}

std::uint64_t fingerprint(std::span<const GivenBucket> of_file) {
  std::uint64_t hash = 0;
  for (const GivenBucket& given : of_file) {
    hash += given.samples.size();
    for (const GivenSample& sample : given.samples) hash = fingerprint(sample.words, hash);
  }
  return hash;
}

// One file may hold several matrices.
std::uint64_t stamp_of(const SourceStamp& files, const ModelSource& source) {
  if (files.value() == 0) return 0;
  return checksum(fmt::format("{}\n{}\n{}\n{}", source.member, source.tensor, source.columns,
                              source.layer.value_or(0)),
                  files.value());
}

OutputFile open_output(const StudyOptions& options, const std::vector<fs::path>& inputs) {
  refuse_input_as_output(options.out, inputs);
  OutputFile out(options.out, options.force ? IfExists::replace : IfExists::keep);
  refuse_input_as_output(journal_path(out), inputs);
  refuse_input_as_output(tile_journal_path(out), inputs);
  return out;
}

Lexicon load_lexicon(const StudyOptions& options, const ReadOptions& reading) {
  if (!is_model_file(options.lexicon)) return read_lexicon(options.lexicon, word_case(options));
  ModelSource source;
  source.path = options.lexicon;
  return stored_counts(*open_model(source, reading), options.lexicon, word_case(options));
}

std::vector<GivenBucket> samples_of_result(const fs::path& file) {
  const Result earlier = read_result(file);
  std::vector<GivenBucket> buckets;
  for (const BucketResult& bucket : earlier.buckets) {
    const Samples& samples = bucket.samples;
    std::vector<GivenSample> given(samples.count());
    for (std::size_t i = 0; i < samples.word_ids.size(); ++i) {
      given[i / samples.sample_size].words.push_back(earlier.words[samples.word_ids[i]]);
    }
    buckets.push_back({samples.bucket, file, std::move(given), samples.pool});
  }
  return buckets;
}

std::vector<GivenBucket> read_given_buckets(const fs::path& file, Observer& observer) {
  std::vector<GivenBucket> buckets;
  if (is_hdf5_file(file)) {
    buckets = samples_of_result(file);
  } else {
    buckets.push_back({printable(file.stem().string()), file, read_sample_file(file, &observer)});
  }
  for (const GivenBucket& given : buckets) {
    const std::size_t size = given.samples.empty() ? 0 : given.samples.front().words.size();
    if (size >= kFewestSampleWords && size <= kMostSampleWords) continue;
    throw input_error(file, fmt::format("its samples have {} each", counted(size, "word")),
                      fmt::format("write one sample a line: {} to {} words, with commas between",
                                  kFewestSampleWords, kMostSampleWords));
  }
  return buckets;
}

// Each bucket becomes a group of the result, so each needs a name of its own.
void check_given_names(const std::vector<Bucket>& drawn, const std::vector<GivenBucket>& given) {
  std::vector<std::string> taken = {".", ".."};
  for (const Bucket& bucket : drawn) taken.push_back(bucket.name);
  for (const GivenBucket& bucket : given) {
    if (std::ranges::count(taken, bucket.name) > 0) {
      throw input_error(
          bucket.file, fmt::format("the bucket name {} is taken", in_quotes(bucket.name)),
          bucket.earlier_pool
              ? "a result brings all its buckets along, so ask for no other of that name"
              : "a file of samples gives its name to its bucket, so rename the file");
    }
    taken.push_back(bucket.name);
  }
}

// Stops a slip of the finger in --samples before it takes all memory.
void check_room_for_samples(const StudyOptions& options, std::size_t models) {
  if (!options.samples || options.sample_size == kAllWords) return;
  const std::size_t per_sample =
      options.sample_size * sizeof(WordId) + models * models * sizeof(double);
  const std::size_t memory = usable_memory();
  const std::size_t samples = *options.samples;
  if (samples <= memory / per_sample) return;
  throw input_error(
      fmt::format("the results of {} samples do not fit in {} of memory", samples,
                  byte_size(memory)),
      fmt::format("each takes {}; lower {}", byte_size(per_sample), option("samples")));
}

void check_neighbours(const StudyOptions& options, const Inputs& inputs, Observer& observer) {
  if (inputs.method.neighbours == 0 && options.neighbours != StudyOptions{}.neighbours) {
    observer.warning(option("neighbours") + " has no effect without " + option("measures", "knn"));
  }
  if (inputs.given.empty() || !options.buckets.empty() || options.freq_bins) {
    require_neighbours(inputs.method, options.sample_size);
  }
  for (const GivenBucket& given : inputs.given) {
    require_neighbours(inputs.method, given.samples.front().words.size());
  }
}

void report_models(const Inputs& inputs, Observer& observer) {
  const bool shows_geometry = has_other_geometry(inputs.method);
  std::vector<std::string> cells = {"model", "rows", "dim", "format"};
  if (shows_geometry) cells.emplace_back("geometry");
  for (std::size_t i = 0; i < inputs.models.size(); ++i) {
    const Model& model = *inputs.models[i];
    cells.insert(cells.end(), {printable(inputs.listed[i].name), std::to_string(model.rows()),
                               std::to_string(model.dim()), model.format()});
    if (shows_geometry) cells.push_back(inputs.method.geometries[i]);
  }
  observer.note(text_table(shows_geometry ? "lrrll" : "lrrl", cells));
  for (std::size_t i = 0; i < inputs.models.size(); ++i) {
    for (const std::string& note : inputs.models[i]->notes()) {
      observer.note(fmt::format("{}: {}", inputs.listed[i].name, note));
    }
    for (const std::string& warning : inputs.models[i]->warnings()) {
      observer.warning(fmt::format("{}: {}", inputs.listed[i].name, warning));
    }
  }
}

void report_lexicon(const fs::path& file, const Lexicon& lexicon, Observer& observer) {
  observer.note(fmt::format("Lexicon: {} with {}{}, from {}",
                            counted(lexicon.entries.size(), "word"),
                            lexicon.has_counts() ? "counts" : "frequencies",
                            lexicon.has_pos ? " and parts of speech" : "", file.string()));
  for (const std::string& note : lexicon.notes) {
    observer.note(fmt::format("{}: {}", file.string(), note));
  }
}

// Reads all but the models.
void read_tables(const StudyOptions& options, const ReadOptions& reading, Inputs& inputs,
                 Observer& observer) {
  std::vector<InputFile>& files = inputs.files;
  if (!options.lexicon.empty()) {
    const Lexicon& lexicon = inputs.lexicon.emplace(load_lexicon(options, reading));
    files.push_back({options.lexicon, fingerprint(lexicon)});
  }
  for (const fs::path& file : word_list_files(options)) {
    inputs.word_lists[file] = read_word_list(file, word_case(options));
    files.push_back({file, fingerprint(inputs.word_lists[file])});
  }
  for (const fs::path& file : options.samples_from) {
    std::vector<GivenBucket> buckets = read_given_buckets(file, observer);
    files.push_back({file, fingerprint(buckets)});
    std::ranges::move(buckets, std::back_inserter(inputs.given));
  }
  check_given_names(choose_buckets(options, inputs.lexicon ? &*inputs.lexicon : nullptr, 0),
                    inputs.given);
}

}  // namespace

void check_options(const StudyOptions& options) {
  if (options.sample_size != kAllWords) {
    require_within("sample_size", options.sample_size, {kFewestSampleWords, kMostSampleWords});
  }
  require_within("samples", options.samples.value_or(1), {.low = 1});
  require_within("freq_bins", options.freq_bins.value_or(2), {2, kMostBands});
  require_within("neighbours", options.neighbours, {1, kMostSampleWords - 1});
  require_within("permutations", options.permutations, {0, kMostPermutations});
  if (options.bootstrap > 0) require_within("bootstrap", options.bootstrap, {2, kMostReplicates});
  require_within("threads", options.threads.value_or(1), {1, kMostThreads});
  require_within("memory", options.memory.value_or(1), {.low = 1});
  const auto [low, high] = options.low_count;
  if (low > high || high == Range{}.high) {
    throw input_error(fmt::format("{} cannot be {}:{}", option("low_count"), low, high),
                      "give the lowest and the highest count of 'low-freq', such as 100:500");
  }
  if (options.lexicon.empty() && options.low_count != StudyOptions{}.low_count) {
    throw input_error(option("low_count") + " needs word counts",
                      "give them with " + option("lexicon", "FILE"));
  }
  if (options.shard && options.shard->index >= options.shard->count) {
    throw input_error(option("shard") + " cannot be " + to_string(*options.shard),
                      "shards count from 0: for four, write 0/4, 1/4, 2/4 and 3/4");
  }
  Workers::check_device(options.device);
}

WordCase word_case(const StudyOptions& options) {
  return options.lowercase ? WordCase::lower : WordCase::keep;
}

std::size_t thread_count(const StudyOptions& options) {
  return options.threads.value_or(available_cores());
}

std::vector<std::string> buckets_of(const Inputs& inputs, const StudyOptions& options) {
  std::vector<std::string> names;
  for (const Bucket& bucket :
       choose_buckets(options, inputs.lexicon ? &*inputs.lexicon : nullptr, 0)) {
    names.push_back(bucket.name);
  }
  for (const GivenBucket& bucket : inputs.given) names.push_back(bucket.name);
  return names;
}

Inputs open_inputs(const StudyOptions& options, Faults faults, Observer& observer,
                   std::span<const ListedModel> given) {
  Inputs inputs;
  const std::vector<fs::path> lists = lists_of(options);
  const std::vector<ListedModel>& listed = inputs.listed =
      with_matrices(all_models(lists, given, observer), options.matrices);
  std::vector<ListedModel> files = listed;
  std::erase_if(files, [](const ListedModel& model) { return model.matrix.has_value(); });
  if (listed.empty()) {
    throw input_error("no models were given", "name a file that lists them, one path a line: " +
                                                  option("models", "list.txt") +
                                                  "\nrsa-gpu --help lists the options");
  }
  if (listed.size() < 2 && lists.empty()) {
    throw input_error("only one model was given", "a comparison needs two or more");
  }
  if (listed.size() < 2) {
    throw input_error(lists.front(), "it lists 1 model",
                      "a comparison needs two or more, one a line");
  }
  check_room_for_samples(options, listed.size());

  inputs.method = choose_method(options, listed);
  ReadOptions reading;
  reading.accept_row_count = options.accept_row_count;
  if (!options.out.empty()) {
    inputs.out = open_output(options, input_paths(options, files));
    reading.scratch_folder = inputs.out->folder();
  }
  read_tables(options, reading, inputs, observer);
  inputs.method.centers = centers_of(listed);
  inputs.method.skipped = skipped_of(listed, buckets_of(inputs, options), observer);
  check_neighbours(options, inputs, observer);
  if (inputs.out && !options.force && inputs.out->exists())
    refuse_other_output(*inputs.out, inputs, options);

  if (!lists.empty()) {
    observer.note(fmt::format("Reading the {} of {}", counted(files.size(), "model"),
                              comma_list(std::vector<std::string>(lists.begin(), lists.end()))));
  }
  inputs.models.resize(listed.size());
  inputs.stamps.resize(listed.size());
  for_each_model("indexing models", listed.size(), faults, observer, [&](std::size_t i) {
    const SourceStamp opened;
    inputs.models[i] = open_listed(listed[i], reading);
    inputs.stamps[i] = stamp_of(opened, listed[i].source);
  });
  report_models(inputs, observer);
  if (inputs.lexicon) report_lexicon(options.lexicon, *inputs.lexicon, observer);
  return inputs;
}

}  // namespace rsa
