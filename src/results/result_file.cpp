#include "results/result_file.hpp"

#include <fmt/core.h>

#include "core/hdf5.hpp"
#include "core/utf8.hpp"
#include "results/checksum.hpp"
#include "results/labelled_group.hpp"
#include "results/statistics.hpp"

namespace rsa {
namespace {

void write_provenance(const LabelledGroup& root, const Provenance& provenance) {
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

void write_bucket(const LabelledGroup& root, const Result& result, std::size_t number,
                  const std::optional<ShardMark>& mark) {
  const BucketResult& bucket = result.buckets[number];
  const Samples& samples = bucket.samples;
  const LabelledGroup group(root, samples.bucket);
  group.attribute("pool", samples.pool);
  group.attribute("pool_size", static_cast<std::int64_t>(samples.pool_size));
  group.attribute("sampling", std::string(to_string(samples.sampling)));
  if (samples.median_count) group.attribute("median_count", *samples.median_count);
  if (samples.median_rank) group.attribute("median_rank", *samples.median_rank);
  if (mark) group.attribute("study_samples", static_cast<std::int64_t>(mark->samples[number]));

  const auto sample = mark ? group.numbered_axis("sample", mark->share_of(number))
                           : group.numbered_axis("sample", samples.count());
  const auto word = group.numbered_axis("word", samples.sample_size);
  const auto model_a = group.labelled_axis("model_a", result.models);
  const auto model_b = group.labelled_axis("model_b", result.models);
  const PairSummaries pairs = over_samples(bucket.spearman, result.models.size());
  group.numbers("spearman", {&sample, &model_a, &model_b}, bucket.spearman);
  group.numbers("spearman_mean", {&model_a, &model_b}, pairs.mean);
  group.numbers("spearman_sd", {&model_a, &model_b}, pairs.sd);
  group.text_table("words", sample, word, result.words, samples.word_ids);
}

void write_file(const Result& result, const std::optional<ShardMark>& mark,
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
    const LabelledGroup root(file);
    root.attribute("format_version", kFormatVersion);
    root.attribute("shared_words", static_cast<std::int64_t>(result.shared_words));
    write_provenance(root, result.provenance);
    if (mark) {
      root.attribute("shard_index", std::uint64_t{mark->shard.index});
      root.attribute("shard_count", std::uint64_t{mark->shard.count});
      root.attribute("study", mark->study);
    }
    for (std::size_t i = 0; i < result.buckets.size(); ++i) write_bucket(root, result, i, mark);
    hdf5::check(H5Fflush(file, H5F_SCOPE_LOCAL));
  } catch (...) {
    file.release();  // Closing a file that cannot be flushed leaves HDF5 with dangling pointers.
    throw;
  }
  file.close();
  seal(path);
}

}  // namespace

void write_result(const Result& result, const OutputFile& out,
                  const std::optional<ShardMark>& mark) {
  out.write([&](const std::filesystem::path& temporary) { write_file(result, mark, temporary); });
}

std::uint64_t result_file_bytes(const Result& result) {
  constexpr std::uint64_t kPerGroup = 8192;
  constexpr std::uint64_t kPerString = 36;  // Two records of 16 bytes, and padding.
  const std::uint64_t matrix = result.models.size() * result.models.size() * sizeof(double);
  std::uint64_t bytes = kPerGroup;
  for (const BucketResult& bucket : result.buckets) {
    const Samples& samples = bucket.samples;
    bytes += kPerGroup + (samples.count() + 2) * matrix +
             (samples.count() + samples.sample_size) * sizeof(std::int64_t);
    for (const std::uint32_t id : samples.word_ids) bytes += kPerString + result.words[id].size();
  }
  return bytes;
}

}  // namespace rsa
