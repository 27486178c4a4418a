#include "plan/buckets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/utf8.hpp"
#include "core/wording.hpp"

namespace rsa {
namespace {

constexpr std::string_view kPaper = "paper";

// 90%, less the rounding of a share that was added up from several rows.
constexpr double kLeastPosShare = 0.9 - 1e-12;

// The ten buckets of Lenci et al. (2022), section 6.
std::vector<Bucket> paper_buckets(const StudyOptions& options, bool has_counts,
                                  std::size_t shared_words) {
  const Range top = {1, options.sample_size};
  const Range below_top = {.low = options.sample_size + 1};
  const Range frequent = {.low = options.low_count.high + 1};
  Bucket mid = {.name = "mid-freq", .samples = 10, .rank = below_top};
  Bucket low = {.name = "low-freq", .samples = 10};
  if (has_counts) {
    mid.count = frequent;
    low.count = options.low_count;
  } else {
    mid.rank = {below_top.low, shared_words / 3};
    low.rank = {shared_words / 3 + 1, shared_words};
  }
  std::vector<Bucket> buckets = {
      {.name = "all", .samples = 100}, {.name = "high-freq", .rank = top}, mid, low};
  for (const char* pos : {"NOUN", "VERB", "ADJ"}) {
    buckets.push_back({lowercase(pos) + "-high", 1, frequent, pos, top});
    buckets.push_back({lowercase(pos) + "-mid", 4, frequent, pos, below_top});
  }
  return buckets;
}

std::string describe_range(std::string_view quantity, Range range) {
  if (range.high == Range{}.high) return fmt::format("{} from {}", quantity, range.low);
  return fmt::format("{} {} to {}", quantity, range.low, range.high);
}

void require_tags(const std::string& asked, const StudyOptions& options, const Lexicon* lexicon) {
  if (lexicon != nullptr && lexicon->has_pos) return;
  const std::string cause = fmt::format("bucket '{}' needs parts of speech", asked);
  const std::string remedy =
      std::string("give --lexicon a file with the columns word, count, pos and pos_share") +
      (asked == kPaper ? "\nor do without them: --bucket all high-freq mid-freq low-freq" : "");
  if (lexicon == nullptr) throw input_error(cause, remedy);
  throw input_error(options.lexicon, cause + ", but this lexicon has only counts", remedy);
}

}  // namespace

bool Bucket::admits(const LexiconEntry& entry) const {
  return (!count || count->contains(entry.count)) &&
         (pos.empty() || (entry.pos == pos && entry.pos_share >= kLeastPosShare));
}

std::string Bucket::describe() const {
  std::vector<std::string> filters;
  if (!pos.empty()) filters.push_back(pos);
  if (count) filters.push_back(describe_range("count", *count));
  if (rank) filters.push_back(describe_range("rank", *rank));
  return filters.empty() ? "the shared vocabulary" : comma_list(filters);
}

std::vector<WordId> Bucket::pool(std::span<const RankedWord> ranked) const {
  std::vector<WordId> words;
  std::size_t place = 0;
  for (const auto& [word, entry] : ranked) {
    if (entry != nullptr && !admits(*entry)) continue;
    if (rank.value_or(Range{}).contains(++place)) words.push_back(word);
  }
  std::ranges::sort(words);
  return words;
}

std::vector<std::string> bucket_names() {
  std::vector<std::string> names;
  for (const Bucket& bucket : paper_buckets({}, true, 0)) names.push_back(bucket.name);
  names.emplace_back(kPaper);
  return names;
}

std::vector<Bucket> choose_buckets(const StudyOptions& options, const Lexicon* lexicon,
                                   std::size_t shared_words) {
  std::vector<std::string> asked = options.buckets;
  if (asked.empty() && options.samples_from.empty()) asked = {"all"};

  const std::vector<std::string> names = bucket_names();
  std::vector<Bucket> chosen;
  for (const std::string& name : asked) {
    if (std::ranges::count(names, name) == 0) {
      throw input_error(fmt::format("there is no bucket {}", in_quotes(name)),
                        did_you_mean(name, names) + "--bucket takes one or more of these, with " +
                            "spaces between them:\n" + comma_list(names));
    }
    for (Bucket& bucket : paper_buckets(options, lexicon != nullptr, shared_words)) {
      if (name != kPaper && name != bucket.name) continue;
      if (std::ranges::count(chosen, bucket.name, &Bucket::name) > 0) continue;
      if (!bucket.pos.empty()) require_tags(name, options, lexicon);
      bucket.samples = options.samples.value_or(bucket.samples);
      chosen.push_back(std::move(bucket));
    }
  }
  return chosen;
}

}  // namespace rsa
