#include "bridge/texts.hpp"

#include <filesystem>

#include "base/input_error.hpp"
#include "bridge/results.hpp"
#include "formats/corpus/contexts.hpp"
#include "io/delimited.hpp"
#include "io/text_file.hpp"
#include "tasks/plan/own_buckets.hpp"

namespace rsa::python {

CorpusOptions corpus_in(const Message& request) {
  CorpusOptions options;
  for (const Message& file : request["files"]) options.files.emplace_back(text_in(file));
  if (!request["format"].is_null()) {
    options.format = corpus::format_named(request["format"].get<std::string>());
  }
  return options;
}

Message read_words_task(const Call& call) {
  return read_word_list(text_in(call.request["path"]), WordCase::keep);
}

Message result_words_task(const Call& call) {
  const Result result = result_in(call.request["result"]);
  return {{"words", result.words},
          {"shared_words", result.shared_words},
          {"lowercase", result.provenance.lowercase}};
}

Message read_items_task(const Call& call) {
  constexpr FileKind kItemList = {"list of items", "write one item a line", 1 << 30, 1 << 16};
  const std::filesystem::path path = text_in(call.request["path"]);
  const TextFile file = read_text_file(path, kItemList);
  for (const std::string& note : file.notes) call.observer.note(note);
  std::vector<std::string> items;
  std::string_view rest = file.text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const std::string_view item = trimmed(take_line(rest));
    if (item.find('\t') != std::string_view::npos) {
      throw input_error(path, line, in_quotes(item) + " has several columns",
                        "keep only the column of the items");
    }
    if (!item.empty()) items.emplace_back(item);
  }
  if (items.empty()) throw input_error(path, "it lists no item", kItemList.layout);
  return items;
}

Message check_corpus_task(const Call& call) {
  check_corpus_files(corpus_in(call.request).files);
  return {};
}

Message draw_contexts_task(const Call& call) {
  const Message& request = call.request;
  ContextOptions options = {.corpus = corpus_in(request),
                            .words = request["words"],
                            .per_word = request["contexts"],
                            .length = {request["length"][0], request["length"][1]},
                            .seed = request["seed"]};
  options.corpus.lowercase = request["lowercase"];
  options.corpus.min_count = request["min_count"];
  Contexts drawn = draw_contexts(options, call.observer);
  return {{"words", drawn.words},
          {"occurrences", call.arrays.hold(std::move(drawn.occurrences))},
          {"spellings", drawn.spellings},
          {"tokens", call.arrays.hold(std::move(drawn.tokens))},
          {"owners", call.arrays.hold(std::move(drawn.owners))},
          {"starts", call.arrays.hold(std::move(drawn.starts))}};
}

}  // namespace rsa::python
