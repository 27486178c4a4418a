#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>
#include <unordered_map>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/group_reader.hpp"
#include "formats/results/hdf5_bytes.hpp"
#include "formats/results/model_labels.hpp"
#include "formats/results/result_file.hpp"
#include "formats/results/target_datasets.hpp"
#include "io/descriptor.hpp"
#include "space/geometry.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw hdf5::Error(otherwise);
}

InputError foreign(const fs::path& file, std::string_view why) {
  return input_error(file, fmt::format("this is not a result of rsa-gpu: {}", why),
                     "give the file that a run wrote to its " + option("out") + ", such as rsa.h5");
}

InputError damaged(const fs::path& file, std::string_view why) {
  return input_error(file, fmt::format("this file is damaged: {}", why),
                     "copy it again from where it was made, or repeat the run");
}

// Gives whether a checksum vouches for the file.
bool check_bytes(const fs::path& file) {
  try {
    if (fs::is_directory(file)) throw foreign(file, "it is a folder");
    if (fs::exists(file) && !fs::is_regular_file(file)) {
      throw input_error(file, "this is not a regular file", "a result cannot come through a pipe");
    }
    const Descriptor bytes(file, O_RDONLY);
    const Seal seal = seal_of_result(bytes);
    if (seal == Seal::broken) throw damaged(file, "its checksum does not match");
    if (!is_hdf5_file(file)) throw foreign(file, fs::is_empty(file) ? "it is empty" : "not HDF5");
    if (seal == Seal::sound) return true;
    if (has_blank_heap(bytes)) throw damaged(file, "some of its texts have turned to zeros");
    return false;
  } catch (const std::system_error& error) {
    throw input_error(file, "cannot read it: " + error.code().message(), "");
  }
}

void check_format(const fs::path& file, const GroupSource& root) {
  if (!root.has_attribute("format_version")) throw foreign(file, "it has no format_version");
  const std::uint64_t format = root.whole_attribute("format_version");
  require(format > 0, "'format_version' is below 1");
  if (format <= kFormatVersion) return;
  throw input_error(file,
                    fmt::format("its format, version {}, is newer than this program's, {}", format,
                                kFormatVersion),
                    "read it with a later release of rsa-gpu");
}

std::vector<std::uint64_t> read_hashes(const GroupSource& root, const char* name) {
  std::vector<std::uint64_t> hashes;
  for (const std::string& text : root.texts_attribute(name)) {
    const char* const end = text.data() + text.size();
    require(std::from_chars(text.data(), end, hashes.emplace_back(), 16).ptr == end,
            fmt::format("'{}' is not hexadecimal", name));
  }
  return hashes;
}

ModelProofs read_proofs(const GroupSource& root, std::size_t models) {
  if (!root.has_attribute("model_row_hashes")) return {};
  const std::vector<std::uint64_t> stamps = read_hashes(root, "model_stamps");
  const std::vector<std::uint64_t> hashes = read_hashes(root, "model_row_hashes");
  // A script that drops a model from a result need not know of them.
  if (stamps.size() != models || hashes.size() != models) return {};
  ModelProofs proofs;
  for (std::size_t i = 0; i < models; ++i) proofs.push_back({stamps[i], hashes[i]});
  return proofs;
}

Provenance read_provenance(const GroupSource& root) {
  Provenance provenance = {.program_version = root.text_attribute("program_version"),
                           .command = root.text_attribute("command"),
                           .device = root.text_attribute("device"),
                           .seed = root.whole_attribute("seed"),
                           .lowercase = root.whole_attribute("lowercase") != 0,
                           .inputs = {}};
  const std::vector<std::string> paths = root.texts_attribute("input_files");
  const std::vector<std::uint64_t> hashes = read_hashes(root, "input_fingerprints");
  require(paths.size() == hashes.size(), "'input_files' and 'input_fingerprints' differ in length");
  for (std::size_t i = 0; i < paths.size(); ++i) provenance.inputs.push_back({paths[i], hashes[i]});
  return provenance;
}

// The first bucket shows what all must hold.
std::vector<StoredMeasure> measures_in(const GroupSource& bucket,
                                       std::span<const StoredMeasure> known) {
  std::vector<StoredMeasure> held = {known.front()};
  for (const StoredMeasure& measure : known.subspan(1)) {
    if (bucket.has_dataset(measure.name.c_str())) held.push_back(measure);
  }
  return held;
}

Method read_method(const GroupSource& root, const GroupSource& bucket,
                   std::span<const StoredMeasure> held) {
  Method method = {.per_word = bucket.has_dataset("word_spearman")};
  for (const StoredMeasure& measure : held.subspan(1)) method.measures.push_back(measure.name);
  if (bucket.has_dataset("knn")) method.neighbours = root.whole_attribute("neighbours");
  if (bucket.has_dataset("spearman_p")) method.permutations = root.whole_attribute("permutations");
  if (bucket.has_dataset("spearman_se")) method.bootstrap = root.whole_attribute("bootstrap");
  if (bucket.has_dataset("spearman_partial")) method.control = root.text_attribute("control");
  const std::size_t models = bucket.shape("model_a", 1).front();
  if (root.has_attribute("geometries")) {
    method.geometries = root.texts_attribute("geometries");
    // Labels put a selection of the models right.
    require(method.geometries.size() == models || root.has_attribute("model_geometries"),
            "'geometries' does not have one for each model");
  }
  method.geometries.resize(models, std::string(to_string(Geometry::cosine)));
  return method;
}

std::optional<ShardMark> read_mark(const GroupSource& root) {
  if (!root.has_attribute("shard_count")) return std::nullopt;
  const Shard shard = {root.whole_attribute("shard_index"), root.whole_attribute("shard_count")};
  require(shard.index < shard.count, "there is no shard " + to_string(shard));
  return ShardMark{shard, root.texts_attribute("study"), {}};
}

Sampling sampling_named(const std::string& name) {
  for (const Sampling sampling : {Sampling::disjoint, Sampling::overlapping, Sampling::given}) {
    if (to_string(sampling) == name) return sampling;
  }
  throw hdf5::Error(fmt::format("{} is no kind of sampling", in_quotes(name)));
}

bool is_in_range(double value, bool is_agreement) {
  // Room for the rounding of a float32.
  return is_agreement ? !(std::abs(value) > 1 + 1e-6) : !(value < 0);
}

bool are_symmetric_and_in_range(const std::vector<double>& values, std::size_t models,
                                bool is_agreement) {
  for (std::size_t first = 0; first < values.size(); first += models * models) {
    for (std::size_t a = 0; a < models; ++a) {
      for (std::size_t b = a; b < models; ++b) {
        const double above = values[first + a * models + b];
        const double below = values[first + b * models + a];
        if (std::isnan(above) && std::isnan(below)) continue;
        if (above != below || !is_in_range(above, is_agreement)) return false;
      }
    }
  }
  return true;
}

// Adds buckets to a result, and numbers their words in order of first appearance, as a plan does.
class BucketReader {
 public:
  explicit BucketReader(Result& result) : result_(result) {}

  void add(const std::string& name, const GroupSource& group,
           std::span<const StoredMeasure> measures) {
    const std::string bucket = "bucket " + in_quotes(name);
    for (const char* axis : {"model_a", "model_b"}) {
      std::vector<std::string> models;
      group.texts(axis, 1, [&](std::string_view model) { models.emplace_back(model); });
      if (result_.models.empty()) result_.models = models;
      require(models.size() >= 2, bucket + " has fewer than two models");
      require(models == result_.models, bucket + " has other models than the first");
    }
    const std::size_t models = result_.models.size();
    const GroupSource::Shape table = group.shape("words", 2);
    require(table[1] > 0, bucket + " has samples of no words");
    BucketResult read = {{.bucket = name,
                          .pool = group.text_attribute("pool"),
                          .pool_size = group.whole_attribute("pool_size"),
                          .sampling = sampling_named(group.text_attribute("sampling")),
                          .sample_size = table[1],
                          .word_ids = {},
                          .median_count = group.optional_real_attribute("median_count"),
                          .median_rank = group.optional_real_attribute("median_rank")},
                         {}};
    for (const auto& median : {read.samples.median_count, read.samples.median_rank}) {
      require(!median || (std::isfinite(*median) && *median >= 0), bucket + " has a false median");
    }
    for (const StoredMeasure& measure : measures) {
      std::vector<double>& values = values_in(read, measure.name);
      values = group.numbers(measure.name.c_str(), {table[0], models, models});
      require(are_symmetric_and_in_range(values, models, measure.is_agreement),
              fmt::format("{} holds numbers in '{}' that are not symmetric correlations", bucket,
                          measure.name));
    }
    group.texts("words", 2, [&](std::string_view word) {
      const auto [entry, is_new] = ids_.try_emplace(std::string(word), result_.words.size());
      if (is_new) result_.words.emplace_back(word);
      read.samples.word_ids.push_back(entry->second);
    });
    if (result_.method.per_word) add_words(group, table, read);
    result_.buckets.push_back(std::move(read));
  }

 private:
  void add_words(const GroupSource& group, const GroupSource::Shape& table, BucketResult& read) {
    const std::string bucket = "bucket " + in_quotes(read.samples.bucket);
    read.word_spearman =
        group.floats("word_spearman", {table[0], table[1], pair_count(result_.models.size())});
    require(
        std::ranges::all_of(read.word_spearman, [](float rho) { return is_in_range(rho, true); }),
        bucket + " holds numbers in 'word_spearman' that are not correlations");

    result_.word_facts.resize(result_.words.size());
    const auto facts = [&](std::size_t cell) -> WordFacts& {
      return result_.word_facts[read.samples.word_ids[cell]];
    };
    const auto read_numbers = [&](const char* name,
                                  std::optional<std::uint64_t> WordFacts::*field) {
      if (!group.has_dataset(name)) return;
      const std::vector<double> numbers = group.numbers(name, table);
      for (std::size_t cell = 0; cell < numbers.size(); ++cell) {
        if (std::isnan(numbers[cell])) continue;
        if (numbers[cell] < 0) throw hdf5::Error(fmt::format("{} has a negative {}", bucket, name));
        facts(cell).*field = static_cast<std::uint64_t>(std::min(numbers[cell], 0x1p63));
      }
    };
    read_numbers("word_count", &WordFacts::count);
    read_numbers("word_rank", &WordFacts::rank);
    if (!group.has_dataset("word_pos")) return;
    require(group.shape("word_pos", 2) == table, bucket + " has 'word_pos' of the wrong shape");
    std::size_t cell = 0;
    group.texts("word_pos", 2, [&](std::string_view tag) { facts(cell++).pos = tag; });
  }

  Result& result_;
  std::unordered_map<std::string, std::uint32_t> ids_;
};

// For a file without a checksum: a block that a disk has lost reads as zeros, in places where a run
// writes none.
void require_no_blanks(const Result& result, std::span<const StoredMeasure> measures) {
  const auto require_filled = [](bool holds, std::string_view name) {
    require(holds, fmt::format("part of '{}' has turned to zeros", name));
  };
  require_filled(std::ranges::count(result.models, "") == 0, "model_a");
  require_filled(std::ranges::count(result.words, "") == 0, "words");
  require_filled(std::ranges::count(result.word_facts, std::uint64_t{0}, &WordFacts::rank) == 0,
                 "word_rank");
  constexpr std::size_t kSectorBytes = 512;
  const std::size_t models = result.models.size();
  for (const BucketResult& bucket : result.buckets) {
    const std::vector<float>& per_word = bucket.word_spearman;
    require_filled(std::ranges::search_n(per_word, kSectorBytes / sizeof(float), 0.0F).empty(),
                   "word_spearman");
    for (const StoredMeasure& measure : measures) {
      if (!measure.is_agreement) continue;
      // A model that agrees with none, not even itself, is constant, and so its rho is NaN.
      const std::vector<double>& values = values_in(bucket, measure.name);
      for (std::size_t row = 0; row < values.size() / models; ++row) {
        const std::size_t own = row * models + row % models;
        require_filled(values[own] != 0 || std::isnan(bucket.spearman[own]), measure.name);
      }
    }
  }
}

}  // namespace

StoredResult read_groups(const GroupSource& root, std::span<const StoredMeasure> known) {
  Result result;
  result.shared_words = root.whole_attribute("shared_words");
  result.provenance = read_provenance(root);
  if (root.has_attribute("vocabulary_loss")) {
    result.vocabulary_loss = root.text_attribute("vocabulary_loss");
  }
  std::optional<ShardMark> mark = read_mark(root);
  BucketReader buckets(result);
  std::vector<StoredMeasure> measures;
  for (const std::string& name : root.subgroups()) {
    const std::unique_ptr<GroupSource> opened = root.subgroup(name);
    const GroupSource& group = *opened;
    if (result.buckets.empty()) {
      measures = measures_in(group, known);
      result.method = read_method(root, group, measures);
    }
    buckets.add(name, group, measures);
    const std::size_t held = result.buckets.back().samples.count();
    const std::size_t in_study = mark ? group.whole_attribute("study_samples") : held;
    if (mark) mark->samples.push_back(in_study);
    require(in_study > 0 && (!mark || held == mark->share_size(mark->samples.size() - 1)),
            fmt::format("bucket {} has {}", in_quotes(name), counted(held, "sample")));
  }
  require(!result.buckets.empty(), "it has no bucket");
  read_model_labels(root, result);
  read_target(root, result);
  return {std::move(result), std::move(mark)};
}

StoredResult read_result_file(const fs::path& file, std::span<const StoredMeasure> known) {
  const bool is_sealed = check_bytes(file);
  const hdf5::Lock lock;
  try {
    const hdf5::Id opened(H5Fopen(file.c_str(), H5F_ACC_RDONLY, hdf5::access_without_locking()));
    const GroupReader root(opened, "/");
    check_format(file, root);
    StoredResult stored = read_groups(root, known);
    if (!is_sealed)
      require_no_blanks(stored.result,
                        measures_in(*root.subgroup(root.subgroups().front()), known));
    stored.proofs = read_proofs(root, stored.result.models.size());
    return stored;
  } catch (const hdf5::Error& error) {
    throw damaged(file, error.what());
  }
}

}  // namespace rsa
