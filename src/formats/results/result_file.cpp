#include "formats/results/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "base/utf8.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/labelled_group.hpp"
#include "formats/results/model_labels.hpp"
#include "formats/results/target_datasets.hpp"
#include "io/checksum.hpp"
#include "io/hdf5.hpp"

namespace rsa {
namespace {

void write_provenance(GroupWriter& root, const Provenance& provenance) {
  // Paths and arguments can hold any bytes, and one invalid string makes a file unreadable.
  root.attribute("program_version", provenance.program_version);
  root.attribute("command", printable(provenance.command));
  root.attribute("device", printable(provenance.device));
  root.attribute("seed", provenance.seed);
  root.attribute("lowercase", std::int64_t{provenance.lowercase ? 1 : 0});
  std::vector<std::string> paths;
  std::vector<std::string> fingerprints;
  for (const InputFile& input : provenance.inputs) {
    paths.push_back(printable(input.path));
    fingerprints.push_back(fmt::format("{:016x}", input.fingerprint));
  }
  root.attribute("input_files", paths);
  root.attribute("input_fingerprints", fingerprints);
}

void write_proofs(GroupWriter& root, const ModelProofs& proofs) {
  if (proofs.empty()) return;
  std::vector<std::string> stamps;
  std::vector<std::string> hashes;
  for (const auto& [files, rows] : proofs) {
    stamps.push_back(fmt::format("{:016x}", files));
    hashes.push_back(fmt::format("{:016x}", rows));
  }
  root.attribute("model_stamps", stamps);
  root.attribute("model_row_hashes", hashes);
}

void write_method(GroupWriter& root, const Method& method) {
  if (method.neighbours > 0) root.attribute("neighbours", std::uint64_t{method.neighbours});
  if (method.permutations > 0) root.attribute("permutations", std::uint64_t{method.permutations});
  if (method.bootstrap > 0) root.attribute("bootstrap", std::uint64_t{method.bootstrap});
  if (!method.control.empty()) root.attribute("control", method.control);
  if (has_other_geometry(method)) root.attribute("geometries", method.geometries);
}

using Axis = GroupWriter::Axis;

void write_word_spearman(GroupWriter& group, const Axis& sample, const Axis& word,
                         std::span<const std::string> models, std::span<const float> values) {
  std::vector<std::string> labels;
  std::vector<std::string> firsts;
  std::vector<std::string> seconds;
  for (std::size_t a = 0; a < models.size(); ++a) {
    for (std::size_t b = a + 1; b < models.size(); ++b) {
      labels.push_back(models[a] + " / " + models[b]);
      firsts.push_back(models[a]);
      seconds.push_back(models[b]);
    }
  }
  const Axis pair = group.labelled_axis("pair", labels);
  group.texts("pair_a", pair, firsts);
  group.texts("pair_b", pair, seconds);
  group.floats("word_spearman", {sample, word, pair}, values, "words pair_a pair_b");
}

// Leaves out what is known of no word.
void write_word_facts(GroupWriter& group, const Axis& sample, const Axis& word,
                      std::span<const WordFacts> facts, std::span<const std::uint32_t> ids) {
  const auto write = [&](const char* name, std::optional<std::uint64_t> WordFacts::*field) {
    if (std::ranges::none_of(facts, [&](const WordFacts& of) { return (of.*field).has_value(); })) {
      return;
    }
    std::vector<double> numbers;
    for (const std::uint32_t id : ids) {
      const std::optional<std::uint64_t>& number = facts[id].*field;
      numbers.push_back(number ? static_cast<double>(*number) : std::nan(""));
    }
    group.numbers(name, {sample, word}, numbers);
  };
  write("word_count", &WordFacts::count);
  write("word_rank", &WordFacts::rank);
  std::vector<std::string> tags;
  for (const WordFacts& of : facts) tags.push_back(printable(of.pos));
  if (std::ranges::all_of(tags, &std::string::empty)) return;
  group.text_table("word_pos", sample, word, tags, ids);
}

std::vector<std::size_t> from_zero(std::size_t length) {
  std::vector<std::size_t> numbers(length);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void write_bucket(GroupWriter& root, const Result& result, std::span<const StoredMeasure> measures,
                  std::size_t number, const std::optional<ShardMark>& mark) {
  const BucketResult& bucket = result.buckets[number];
  const Samples& samples = bucket.samples;
  const std::unique_ptr<GroupWriter> opened = root.subgroup(samples.bucket);
  GroupWriter& group = *opened;
  group.attribute("pool", samples.pool);
  group.attribute("pool_size", static_cast<std::int64_t>(samples.pool_size));
  group.attribute("sampling", std::string(to_string(samples.sampling)));
  if (samples.median_count) group.attribute("median_count", *samples.median_count);
  if (samples.median_rank) group.attribute("median_rank", *samples.median_rank);
  if (mark) group.attribute("study_samples", static_cast<std::int64_t>(mark->samples[number]));

  const auto sample =
      group.numbered_axis("sample", mark ? mark->share_of(number) : from_zero(samples.count()));
  const auto word = group.numbered_axis("word", from_zero(samples.sample_size));
  const auto model_a = group.labelled_axis("model_a", result.models);
  const auto model_b = group.labelled_axis("model_b", result.models);
  for (const auto& [name, is_agreement] : measures) {
    const std::vector<double>& values = values_in(bucket, name);
    group.numbers(name.c_str(), {sample, model_a, model_b}, values);
    if (!is_agreement) continue;
    const PairSummaries pairs = over_samples(values, result.models.size());
    group.numbers((name + "_mean").c_str(), {model_a, model_b}, pairs.mean);
    group.numbers((name + "_sd").c_str(), {model_a, model_b}, pairs.sd);
  }
  group.text_table("words", sample, word, result.words, samples.word_ids);
  write_target_values(result, bucket, sample, group);
  if (!result.method.per_word) return;
  write_word_spearman(group, sample, word, result.models, bucket.word_spearman);
  write_word_facts(group, sample, word, result.word_facts, samples.word_ids);
}

void write_file(const Result& result, std::span<const StoredMeasure> measures,
                const std::optional<ShardMark>& mark, const ModelProofs& proofs,
                const std::filesystem::path& path) {
  const hdf5::Lock lock;
  const hdf5::Id creation(H5Pcreate(H5P_FILE_CREATE));
  hdf5::check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  hdf5::check(H5Pset_obj_track_times(creation, false));
  // With this buffer, small datasets are written only as they close, where a failure goes unseen.
  const hdf5::Id access = hdf5::access_without_locking();
  hdf5::check(H5Pset_sieve_buf_size(access, 0));
  hdf5::Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
  try {
    LabelledGroup root(file);
    write_groups(result, measures, mark, proofs, root);
    hdf5::check(H5Fflush(file, H5F_SCOPE_LOCAL));
  } catch (...) {
    file.release();  // Closing a file that cannot be flushed leaves HDF5 with dangling pointers.
    throw;
  }
  file.close();
  seal(path);
}

}  // namespace

void write_groups(const Result& result, std::span<const StoredMeasure> measures,
                  const std::optional<ShardMark>& mark, const ModelProofs& proofs,
                  GroupWriter& root) {
  root.attribute("format_version", kFormatVersion);
  root.attribute("shared_words", static_cast<std::int64_t>(result.shared_words));
  write_provenance(root, result.provenance);
  write_proofs(root, proofs);
  write_method(root, result.method);
  write_model_labels(result, root);
  write_target(result, root);
  if (!result.vocabulary_loss.empty()) root.attribute("vocabulary_loss", result.vocabulary_loss);
  if (mark) {
    root.attribute("shard_index", std::uint64_t{mark->shard.index});
    root.attribute("shard_count", std::uint64_t{mark->shard.count});
    root.attribute("study", mark->study);
  }
  for (std::size_t i = 0; i < result.buckets.size(); ++i)
    write_bucket(root, result, measures, i, mark);
}

void write_result_file(const Result& result, std::span<const StoredMeasure> measures,
                       const OutputFile& out, const std::optional<ShardMark>& mark,
                       const ModelProofs& proofs) {
  out.write([&](const std::filesystem::path& temporary) {
    write_file(result, measures, mark, proofs, temporary);
  });
}

std::uint64_t result_file_bytes(const Result& result) {
  constexpr std::uint64_t kPerGroup = 8192;
  constexpr std::uint64_t kPerString = 36;  // Two records of 16 bytes, and padding.
  const std::uint64_t matrices = sample_bytes(result, 0);
  const std::uint64_t per_word_facts = result.method.per_word ? 2 * sizeof(double) + kPerString : 0;
  std::uint64_t bytes = kPerGroup;
  for (const BucketResult& bucket : result.buckets) {
    const Samples& samples = bucket.samples;
    bytes += kPerGroup + 2 * matrices +
             samples.count() * sample_bytes(result, samples.sample_size) +
             samples.word_ids.size() * per_word_facts +
             (samples.count() + samples.sample_size) * sizeof(std::int64_t);
    for (const std::uint32_t id : samples.word_ids) bytes += kPerString + result.words[id].size();
  }
  return bytes;
}

}  // namespace rsa
