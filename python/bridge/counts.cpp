#include "bridge/counts.hpp"

#include <fmt/format.h>

#include "bridge/keywords.hpp"
#include "cli/count_options.hpp"
#include "cli/version.hpp"
#include "tasks/count/run_count.hpp"
#include "tasks/count/token_files.hpp"

namespace rsa::python {
namespace {

count::Options count_options_in(const Call& call) {
  count::Options options;
  bool quiet = false;
  set_keywords(call.request["options"], cli::count_options(options, quiet));
  return options;
}

Message described(const std::vector<LexiconEntry>& entries, Arrays& arrays) {
  Message words = Message::array();
  std::vector<std::int64_t> frequencies;
  for (const LexiconEntry& entry : entries) {
    words.push_back(entry.word);
    frequencies.push_back(static_cast<std::int64_t>(entry.count));
  }
  return {{"words", std::move(words)}, {"frequencies", arrays.hold(std::move(frequencies))}};
}

template <class Number>
std::vector<Number> joined(const std::vector<SpillStore::Item>& pieces, std::size_t length) {
  std::vector<Number> all;
  all.reserve(length);
  std::vector<Number> numbers;
  for (const SpillStore::Item& piece : pieces) {
    piece.read(numbers);
    all.insert(all.end(), numbers.begin(), numbers.end());
  }
  return all;
}

}  // namespace

Message count_task(const Call& call) {
  count::Options options = count_options_in(call);
  options.made_by =
      fmt::format("{}\n{}", cli::version_line(), call_text("count", call.request["options"]));
  const auto counts = count::run_count(options, call.observer);
  const count::CountMatrix& matrix = counts->matrix();
  Message found = described(counts->words(), call.arrays);
  Message contexts = Message::array();
  for (std::size_t i = 0; i < matrix.contexts.size(); ++i) contexts.push_back(counts->context(i));
  found["contexts"] = std::move(contexts);
  found["row_starts"] = call.arrays.hold(matrix.row_starts);
  found["columns"] = call.arrays.hold(joined<std::int32_t>(matrix.columns, matrix.cells()));
  found["values"] = matrix.is_whole
                        ? call.arrays.hold(joined<std::int64_t>(matrix.values, matrix.cells()))
                        : call.arrays.hold(joined<float>(matrix.values, matrix.cells()));
  return found;
}

Message read_tokens_task(const Call& call) {
  const count::TokenNames names = count::write_token_files(
      count_options_in(call), text_in(call.request["folder"]), call.observer);
  Message found = described(names.words, call.arrays);
  found["relations"] = names.relations;
  return found;
}

}  // namespace rsa::python
