#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "rsa/study.hpp"
#include "tasks/study/other_release.hpp"
#include "tasks/study/stored_result.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

struct Part {
  fs::path file;
  Result result;
  ShardMark mark;
  Facts facts;  // Alike in all shards of a set.
  ModelProofs proofs;
};

using PartsByIndex = std::map<std::size_t, const Part*>;

Part read_part(const fs::path& file) {
  StoredResult stored = read_result_or_shard(file);
  if (!stored.mark) {
    throw input_error(file, "this is a whole result, not a shard",
                      "merge takes the files that runs with " + option("shard") + " wrote");
  }
  Facts facts = stored.mark->study;
  facts.push_back(fact("the number of shards", std::to_string(stored.mark->shard.count)));
  return {file, std::move(stored.result), std::move(*stored.mark), std::move(facts),
          std::move(stored.proofs)};
}

// The study that most files belong to is taken to be the one that is meant.
void refuse_strangers(const std::vector<Part>& parts) {
  std::map<Facts, std::size_t> votes;
  for (const Part& part : parts) ++votes[part.facts];
  if (votes.size() == 1) return;
  const Part& usual =
      *std::ranges::max_element(parts, {}, [&](const Part& part) { return votes[part.facts]; });
  const auto is_stranger = [&](const Part& part) { return part.facts != usual.facts; };
  std::vector<std::string> strangers;
  for (const Part& part : parts) {
    if (is_stranger(part)) strangers.push_back(part.file);
  }
  const Part& first = *std::ranges::find_if(parts, is_stranger);
  throw input_error(first.file, "this shard is of another study than " + usual.file.string(),
                    differences(first.facts, "in it", usual.facts, "in the other") +
                        "leave out or run again: " + comma_list(strangers));
}

PartsByIndex one_of_each(const std::vector<Part>& parts) {
  PartsByIndex by_index;
  for (const Part& part : parts) {
    const auto [entry, is_new] = by_index.emplace(part.mark.shard.index, &part);
    if (is_new) continue;
    throw input_error(part.file,
                      fmt::format("shard {} is given twice, here and as {}",
                                  to_string(part.mark.shard), entry->second->file.string()),
                      "leave one of them out");
  }
  constexpr std::size_t kMostShown = 50;
  const std::size_t count = parts.front().mark.shard.count;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < count && missing.size() < kMostShown; ++index) {
    if (!by_index.contains(index)) missing.push_back(to_string(Shard{index, count}));
  }
  const std::size_t absent = count - by_index.size();
  if (absent == 0) return by_index;
  throw input_error(fmt::format("{} of {} missing: {}{}", absent,
                                counted(count, "shard") + (absent == 1 ? " is" : " are"),
                                comma_list(missing), absent > missing.size() ? ", ..." : ""),
                    "name every shard's file; one that is unfinished resumes when it is run again");
}

// Equal facts vouch for this, unless a file was edited.
void require_one_shape(const Part& part, const Part& first) {
  const auto size_of = [](const BucketResult& bucket) { return bucket.samples.sample_size; };
  const Method& method = part.result.method;
  if (part.result.models == first.result.models &&
      method.measures == first.result.method.measures &&
      method.per_word == first.result.method.per_word &&
      method.bootstrap == first.result.method.bootstrap &&
      method.target_models == first.result.method.target_models &&
      part.mark.samples == first.mark.samples &&
      std::ranges::equal(part.result.buckets, first.result.buckets, {}, size_of, size_of)) {
    return;
  }
  throw input_error(part.file,
                    "its models, measures or buckets differ from those of " + first.file.string(),
                    "one of the two was changed after its run; run that shard again");
}

// Gives the proofs that hold for all parts, which is none if any is of a release that kept none.
ModelProofs require_same_rows(const std::vector<Part>& parts) {
  std::map<std::vector<std::uint64_t>, std::vector<const Part*>> versions;
  for (const Part& part : parts) {
    std::vector<std::uint64_t> hashes;
    for (const ModelProof& proof : part.proofs) hashes.push_back(proof.rows);
    if (!hashes.empty()) versions[hashes].push_back(&part);
  }
  if (versions.empty()) return {};
  const std::vector<const Part*>& most = std::ranges::max_element(versions, {}, [](const auto& of) {
                                           return of.second.size();
                                         })->second;
  const Part& usual = *most.front();
  if (versions.size() == 1) return most.size() == parts.size() ? usual.proofs : ModelProofs{};

  std::vector<std::string> others;
  std::set<std::string> edited;
  for (const Part& part : parts) {
    if (part.proofs.empty() || std::ranges::count(most, &part) > 0) continue;
    others.push_back(part.file);
    for (std::size_t i = 0; i < part.proofs.size(); ++i) {
      if (part.proofs[i].rows != usual.proofs[i].rows)
        edited.insert(in_quotes(part.result.models[i]));
    }
  }
  throw input_error(fmt::format("the shards were made from different vectors of {}",
                                comma_list(std::vector(edited.begin(), edited.end()))),
                    fmt::format("these differ from {}: {}\n"
                                "run the shards from before the change again, with {}",
                                usual.file.string(), comma_list(others), option("force")));
}

// Deals the samples back into one row, and numbers the words as a single run does.
Result interleave(const PartsByIndex& parts) {
  const Part& first = *parts.at(0);
  Result whole = first.result;
  whole.words.clear();
  whole.word_facts.clear();
  std::unordered_map<std::string_view, std::uint32_t> ids;
  std::size_t number = 0;
  for (std::size_t bucket = 0; bucket < whole.buckets.size(); ++bucket) {
    Samples& samples = whole.buckets[bucket].samples;
    samples.word_ids.clear();
    make_room(whole, whole.buckets[bucket], first.mark.samples[bucket]);
    for (std::size_t sample = 0; sample < first.mark.samples[bucket]; ++sample) {
      const Result& part = parts.at(number++ % parts.size())->result;
      const BucketResult& share = part.buckets[bucket];
      const std::size_t place = sample / parts.size();
      copy_sample(whole, share, place, whole.buckets[bucket], sample);
      for (std::size_t i = 0; i < samples.sample_size; ++i) {
        const std::uint32_t id = share.samples.word_ids[place * samples.sample_size + i];
        const auto [entry, is_new] = ids.try_emplace(part.words[id], whole.words.size());
        if (is_new) whole.words.push_back(part.words[id]);
        if (is_new && whole.method.per_word) whole.word_facts.push_back(part.word_facts[id]);
        samples.word_ids.push_back(entry->second);
      }
    }
  }
  return whole;
}

// They decide no number, so shards need not agree on them.
std::vector<std::string> groups_of_shards(const PartsByIndex& parts, Observer& observer) {
  const Part* chosen = nullptr;
  for (const auto& [index, part] : parts) {
    if (part->result.groups.empty()) continue;
    if (chosen == nullptr) chosen = part;
    if (part->result.groups == chosen->result.groups) continue;
    observer.warning(fmt::format("{} has other groups than {}, whose groups the result takes",
                                 part->file.string(), chosen->file.string()));
    break;
  }
  return chosen != nullptr ? chosen->result.groups : std::vector<std::string>();
}

// Each value once, in the order of the shards.
template <typename Describe>
std::vector<std::string> distinct(const PartsByIndex& parts, const Describe& describe) {
  std::vector<std::string> values;
  for (const auto& [index, part] : parts) {
    const std::string value = std::invoke(describe, part->result.provenance);
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

}  // namespace

StoredResult merge_stored_shards(std::span<const fs::path> files, Observer& observer) {
  if (files.empty()) {
    throw input_error("no shards were given", "name their files: rsa-gpu merge rsa.shard-*.h5");
  }
  std::vector<Part> parts(files.size());
  std::ranges::transform(files, parts.begin(), read_part);
  refuse_strangers(parts);
  for (const Part& part : parts) require_one_shape(part, parts.front());
  const PartsByIndex by_index = one_of_each(parts);
  ModelProofs proofs = require_same_rows(parts);
  Result whole = interleave(by_index);
  const std::string changes =
      differences(parts.front().mark.study, "planned", facts_of(whole), "found");
  if (!changes.empty()) {
    throw input_error("the shards do not add up to their study",
                      changes + "a file was changed after its run; run the shards again");
  }

  whole.groups = groups_of_shards(by_index, observer);
  whole.provenance.device = comma_list(distinct(by_index, &Provenance::device));
  whole.provenance.program_version = comma_list(distinct(by_index, &Provenance::program_version));
  const std::vector<std::string> makers = distinct(by_index, [](const Provenance& made) {
    return fmt::format("{} on {}", made.program_version, device_kind(made.device));
  });
  if (makers.size() > 1) {
    const std::vector<std::string> releases = distinct(by_index, &Provenance::program_version);
    const bool may_mix_rows = whole.provenance.lowercase && releases.size() > 1;
    observer.warning("the shards come from different releases or kinds of device: " +
                     comma_list(makers) + "\n  the last digits may differ from a single run's" +
                     other_rows_in(std::ranges::min(releases), may_mix_rows));
  }
  return {std::move(whole), {}, std::move(proofs)};
}

Result merge_shards(std::span<const fs::path> files, Observer& observer) {
  return merge_stored_shards(files, observer).result;
}

}  // namespace rsa
