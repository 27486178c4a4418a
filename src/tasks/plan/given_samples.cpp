#include "tasks/plan/given_samples.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"

namespace rsa {
namespace {

std::string as_matched(const std::string& word, const Vocabulary& vocabulary) {
  return vocabulary.word_case() == WordCase::lower ? lowercase(word) : word;
}

std::string place_of(const GivenBucket& given, const GivenSample& sample) {
  if (!given.earlier_pool) return fmt::format("{}, line {}", given.file.string(), sample.line);
  return fmt::format("{}, sample {} of '{}'", given.file.string(), &sample - given.samples.data(),
                     given.name);
}

// The first few words, and on a second line the models that lack any.
std::string account_of(const WordTable& missing, const Vocabulary& vocabulary) {
  constexpr std::size_t kMostShown = 8;
  std::vector<std::string> examples;
  for (WordId id = 0; id < std::min(missing.size(), kMostShown); ++id) {
    examples.push_back(in_quotes(missing[id]));
  }
  if (missing.size() > kMostShown) examples.emplace_back("...");

  std::vector<std::string> models;
  const std::vector<std::size_t> counts = vocabulary.count_missing(missing);
  for (std::size_t model = 0; model < counts.size(); ++model) {
    if (counts[model] == 0) continue;
    models.push_back(
        fmt::format("{} lacks {}", in_quotes(vocabulary.models()[model].name), counts[model]));
  }
  return comma_list(examples) + "\n" + comma_list(models);
}

void require_shared_in_file(std::span<const GivenBucket> of_file, const Vocabulary& vocabulary) {
  WordTable missing;
  std::string first_place;
  std::size_t samples = 0;
  std::size_t spoilt = 0;
  for (const GivenBucket& given : of_file) {
    for (const GivenSample& sample : given.samples) {
      bool is_whole = true;
      for (const std::string& typed : sample.words) {
        const std::string word = as_matched(typed, vocabulary);
        if (vocabulary.words().find(word) != kNoWord) continue;
        if (missing.size() == 0) first_place = place_of(given, sample);
        missing.add(word);
        is_whole = false;
      }
      ++samples;
      spoilt += is_whole ? 0 : 1;
    }
  }
  if (missing.size() == 0) return;
  throw input_error(
      fmt::format("{}: not every model has the word {}", first_place, in_quotes(missing[0])),
      fmt::format(
          "the file has {}, in {} of its {}: {}\n{}, or {}{}", counted(missing.size(), "such word"),
          spoilt, counted(samples, "sample"), account_of(missing, vocabulary),
          vocabulary.models()[vocabulary.first_model()].is_partial
              ? "add a model that has them"
              : "give those models partial=yes, leave them out",
          of_file.front().earlier_pool ? "draw new samples for all models with " + option("buckets")
                                       : "replace those words",
          vocabulary.word_case() == WordCase::keep ? "; " + option("lowercase") + " ignores case"
                                                   : ""));
}

}  // namespace

void require_shared_words(std::span<const GivenBucket> given, const Vocabulary& vocabulary) {
  while (!given.empty()) {
    std::size_t count = 1;
    while (count < given.size() && given[count].file == given.front().file) ++count;
    require_shared_in_file(given.first(count), vocabulary);
    given = given.subspan(count);
  }
}

Samples match_samples(const GivenBucket& given, const Vocabulary& vocabulary, Observer& observer) {
  Samples samples = {.bucket = given.name,
                     .pool = "from " + printable(given.file.filename().string()) +
                             (given.earlier_pool ? ": " + printable(*given.earlier_pool) : ""),
                     .sampling = Sampling::given,
                     .sample_size = given.samples.front().words.size(),
                     .word_ids = {}};
  std::vector<const GivenSample*> last_seen_in(vocabulary.words().size());
  bool warned = false;
  for (const GivenSample& sample : given.samples) {
    for (const std::string& typed : sample.words) {
      const WordId id = vocabulary.words().find(as_matched(typed, vocabulary));
      if (last_seen_in[id] == nullptr) ++samples.pool_size;
      if (last_seen_in[id] == &sample && !warned) {
        warned = true;
        observer.warning(fmt::format(
            "{}: {} is in this sample twice\n"
            "  every model gives a word the cosine 1 with itself, which inflates their agreement",
            place_of(given, sample), in_quotes(vocabulary.words()[id])));
      }
      last_seen_in[id] = &sample;
      samples.word_ids.push_back(id);
    }
  }
  return samples;
}

std::vector<WordId> match_list(const std::filesystem::path& file,
                               std::span<const std::string> words, const Vocabulary& vocabulary,
                               Observer& observer) {
  std::vector<WordId> shared;
  WordTable missing;
  for (const std::string& word : words) {
    const WordId id = vocabulary.words().find(word);
    if (id == kNoWord) {
      missing.add(word);
    } else {
      shared.push_back(id);
    }
  }
  std::ranges::sort(shared);
  shared.erase(std::unique(shared.begin(), shared.end()), shared.end());
  if (missing.size() == 0) return shared;
  std::string account = account_of(missing, vocabulary);
  account.insert(account.find('\n') + 1, "  ");
  observer.warning(fmt::format("{}: left out {} of its {}, which not every model has: {}",
                               file.string(), missing.size(),
                               counted(missing.size() + shared.size(), "word"), account));
  return shared;
}

}  // namespace rsa
