#include "formats/results/study_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/results/shards.hpp"
#include "io/checksum.hpp"
#include "space/geometry.hpp"

namespace rsa {
namespace {

constexpr std::string_view kDeviceFact = "the kind of device";

std::string_view name_of(std::string_view line) { return line.substr(0, line.find('\t')); }

std::string_view value_in(const Facts& facts, std::string_view name) {
  const auto line = std::ranges::find(facts, name, name_of);
  if (line == facts.end() || line->size() == name.size()) return "none";
  return std::string_view(*line).substr(name.size() + 1);
}

// Options are stored as flags, whatever front end ran the study.
std::string as_shown(std::string_view name) {
  if (!name.starts_with("--")) return std::string(name);
  std::string field(name.substr(2));
  std::ranges::replace(field, '-', '_');
  return option(field);
}

std::string hash_text(std::uint64_t hash) { return fmt::format("hash {:016x}", hash); }

// A default adds no line, so that such a study's facts are those that release 0.1.0 stored.
void add_method(const Method& method, Facts& facts) {
  if (!method.measures.empty()) {
    facts.push_back(fact("the further measures", comma_list(method.measures)));
  }
  if (method.neighbours > 0)
    facts.push_back(fact("--neighbours", std::to_string(method.neighbours)));
  if (method.permutations > 0) {
    facts.push_back(fact("--permutations", std::to_string(method.permutations)));
  }
  if (method.per_word) facts.push_back(fact("--per-word", "on"));
  if (!method.control.empty()) facts.push_back(fact("--control", "'" + method.control + "'"));
  if (method.bootstrap > 0) facts.push_back(fact("--bootstrap", std::to_string(method.bootstrap)));
  if (!method.target_models.empty()) {
    std::vector<std::string> numbers;
    numbers.reserve(method.target_models.size());
    for (const std::size_t model : method.target_models)
      numbers.push_back(std::to_string(model + 1));
    facts.push_back(
        fact("--target", fmt::format("'{}' (model {})", method.target, comma_list(numbers))));
  }
  for (std::size_t i = 0; i < method.geometries.size(); ++i) {
    if (method.geometries[i] == to_string(Geometry::cosine)) continue;
    facts.push_back(fact(fmt::format("geometry= of model {}", i + 1), method.geometries[i]));
  }
  for (std::size_t i = 0; i < method.centers.size(); ++i) {
    if (method.centers[i] == "none") continue;
    facts.push_back(fact(fmt::format("center= of model {}", i + 1), method.centers[i]));
  }
  for (std::size_t i = 0; i < method.skipped.size(); ++i) {
    if (method.skipped[i].empty()) continue;
    facts.push_back(fact(fmt::format("skip= of model {}", i + 1), comma_list(method.skipped[i])));
  }
  for (std::size_t i = 0; i < method.partial.size(); ++i) {
    if (method.partial[i]) facts.push_back(fact(fmt::format("partial= of model {}", i + 1), "yes"));
  }
}

}  // namespace

std::string fact(std::string_view name, std::string_view value) {
  return printable(name) + '\t' + printable(value);
}

Facts facts_of(const Result& study) {
  const Provenance& made = study.provenance;
  Facts facts = {fact("--seed", std::to_string(made.seed)),
                 fact("--lowercase", made.lowercase ? "on" : "off")};
  std::vector<std::string> other_inputs;
  for (std::size_t i = 0; i < made.inputs.size(); ++i) {
    const std::string hash = hash_text(made.inputs[i].fingerprint);
    if (i < study.models.size()) {
      facts.push_back(
          fact(fmt::format("model {}", i + 1), fmt::format("'{}' of {}", study.models[i], hash)));
    } else {
      other_inputs.push_back(hash);
    }
  }
  if (!other_inputs.empty()) {
    facts.push_back(fact("the lexicon, word lists and sample files", comma_list(other_inputs)));
  }
  std::uint64_t words = 0;
  for (std::size_t i = 0; i < study.buckets.size(); ++i) {
    const Samples& samples = study.buckets[i].samples;
    facts.push_back(
        fact(fmt::format("bucket {}", i + 1), fmt::format("'{}' with {} x {} words", samples.bucket,
                                                          samples.count(), samples.sample_size)));
    for (const std::uint32_t id : samples.word_ids) words = checksum(study.words[id], words);
  }
  facts.push_back(fact("the sampled words", hash_text(words)));
  add_method(study.method, facts);
  return facts;
}

std::string shard_fact(Shard shard) { return fact("--shard", to_string(shard)); }

std::string device_fact(std::string_view device) { return fact(kDeviceFact, device_kind(device)); }

bool is_device_fact(std::string_view line) { return name_of(line) == kDeviceFact; }

std::string as_written_now(std::string_view line) {
  // Release 0.1.0 named the cards.
  if (line.starts_with(fact(kDeviceFact, "cuda ("))) return fact(kDeviceFact, "cuda");
  return std::string(line);
}

std::string differences(const Facts& theirs, std::string_view there, const Facts& ours,
                        std::string_view here) {
  constexpr std::size_t kMostShown = 6;
  std::set<std::string_view> differing;
  std::string lines;
  for (const Facts* facts : {&ours, &theirs}) {
    for (const std::string& line : *facts) {
      const std::string_view name = name_of(line);
      const std::string_view their_value = value_in(theirs, name);
      const std::string_view our_value = value_in(ours, name);
      if (their_value == our_value || !differing.insert(name).second) continue;
      if (differing.size() > kMostShown) return lines + "and more\n";
      lines += printable(
          fmt::format("{}: {} {}, {} {}", as_shown(name), their_value, there, our_value, here));
      lines += '\n';
    }
  }
  return lines;
}

std::string device_kind(std::string_view device) {
  if (device.starts_with("cpu (AVX2,") || device.starts_with("cpu (AVX-512,")) {
    return "cpu (AVX2 or AVX-512)";
  }
  if (device.starts_with("cpu (")) return fmt::format("{})", device.substr(0, device.find(',')));
  return std::string(device.starts_with("cuda (") ? "cuda" : device);
}

}  // namespace rsa
