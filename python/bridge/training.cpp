#include "bridge/training.hpp"

#include "base/machine.hpp"
#include "bridge/texts.hpp"
#include "tasks/lexicon.hpp"
#include "tasks/plan/buckets.hpp"

namespace rsa::python {
namespace {

Message pool_sizes(const Lexicon& lexicon, const Message& request) {
  std::vector<RankedWord> ranked;
  ranked.reserve(lexicon.entries.size());
  for (const LexiconEntry& entry : lexicon.entries) {
    ranked.push_back({static_cast<WordId>(ranked.size()), &entry});
  }
  StudyOptions study;
  study.buckets = {"all", "high-freq", "mid-freq", "low-freq"};
  if (lexicon.has_pos) study.buckets = {"paper"};
  study.low_count = {request["low_count"][0], request["low_count"][1]};
  Message by_sample_size = Message::array();
  for (const Message& sample_size : request["sample_sizes"]) {
    study.sample_size = sample_size;
    Message& sizes = by_sample_size.emplace_back(Message::array());
    for (const Bucket& bucket : choose_buckets(study, &lexicon, ranked.size())) {
      sizes.push_back(Message::array({bucket.name, bucket.pool(ranked).size()}));
    }
  }
  return by_sample_size;
}

}  // namespace

Message survey_corpus_task(const Call& call) {
  const Message& request = call.request;
  LexiconOptions options = {.corpus = corpus_in(request), .out = text_in(request["out"])};
  options.corpus.lowercase = request["lowercase"];
  options.corpus.min_count = request["min_count"];
  const Lexicon lexicon = make_lexicon(options, call.observer);
  Message words = Message::array();
  std::uint64_t tokens = 0;
  for (const LexiconEntry& entry : lexicon.entries) {
    words.push_back(entry.word);
    tokens += entry.count;
  }
  return {{"words", std::move(words)},
          {"tokens", tokens},
          {"pools", pool_sizes(lexicon, request)},
          {"memory", usable_memory()}};
}

}  // namespace rsa::python
