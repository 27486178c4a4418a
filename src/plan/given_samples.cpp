#include "plan/given_samples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/utf8.hpp"
#include "core/wording.hpp"

namespace rsa {
namespace {

InputError missing_words(const GivenBucket& given, std::size_t first_line, const WordTable& missing,
                         const Vocabulary& vocabulary) {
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
  return input_error(
      given.file, first_line, fmt::format("not every model has the word {}", examples.front()),
      fmt::format("the file has {}: {}\n{}\nreplace those words, or leave those models out{}",
                  counted(missing.size(), "such word"), comma_list(examples), comma_list(models),
                  vocabulary.word_case() == WordCase::keep ? "; --lowercase ignores case" : ""));
}

}  // namespace

Samples match_samples(const GivenBucket& given, const Vocabulary& vocabulary, Observer& observer) {
  Samples samples = {.bucket = given.name,
                     .pool = "from " + printable(given.file.filename().string()),
                     .sampling = Sampling::given,
                     .sample_size = given.samples.front().words.size(),
                     .word_ids = {}};
  WordTable missing;
  std::size_t first_missing_line = 0;
  std::vector<const GivenSample*> last_seen_in(vocabulary.words().size());
  bool warned = false;
  for (const GivenSample& sample : given.samples) {
    for (const std::string& typed : sample.words) {
      const std::string word = vocabulary.word_case() == WordCase::lower ? lowercase(typed) : typed;
      const WordId id = vocabulary.words().find(word);
      if (id == kNoWord) {
        if (missing.size() == 0) first_missing_line = sample.line;
        missing.add(word);
        continue;
      }
      if (last_seen_in[id] == nullptr) ++samples.pool_size;
      if (last_seen_in[id] == &sample && !warned) {
        warned = true;
        observer.warning(fmt::format(
            "{}, line {}: {} is in this sample twice\n"
            "  every model gives a word the cosine 1 with itself, which inflates their agreement",
            given.file.string(), sample.line, in_quotes(word)));
      }
      last_seen_in[id] = &sample;
      samples.word_ids.push_back(id);
    }
  }
  if (missing.size() > 0) throw missing_words(given, first_missing_line, missing, vocabulary);
  return samples;
}

}  // namespace rsa
