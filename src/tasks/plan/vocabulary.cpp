#include "tasks/plan/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "base/parallel.hpp"
#include "base/utf8.hpp"
#include "base/vocabulary_loss.hpp"
#include "base/wording.hpp"
#include "formats/models/key_marks.hpp"

namespace rsa {
namespace {

bool is_beyond_ascii(char byte) { return (byte & 0x80) != 0; }
bool may_change_case(char byte) { return (byte >= 'A' && byte <= 'Z') || is_beyond_ascii(byte); }

// How far a row's key is from the word that it is matched as. The nearest row stands for the word.
enum class Change : std::uint8_t { none, accents, letter_case, no_row };

// Makes `word` what it is matched as, which may lie in `storage`.
Change respell(std::string_view& word, Spelling spelling, std::string& storage) {
  Change change = Change::none;
  const auto become = [&](std::string other, Change kind) {
    if (other == word) return;
    word = storage = std::move(other);
    change = std::max(change, kind);
  };
  if (spelling.word_case == WordCase::lower && std::ranges::any_of(word, may_change_case)) {
    become(lowercase(word), Change::letter_case);
  }
  if (spelling.composes && std::ranges::any_of(word, is_beyond_ascii)) {
    become(composed(word), Change::accents);
  }
  return change;
}

// Calls visit(row, word, id, change) for each row, with the word as it is matched and the number
// that it had in `table` a few rows earlier.
template <typename Visit>
void look_up_rows(const ModelWords& model, Spelling spelling, const WordTable& table,
                  const Visit& visit) {
  constexpr std::size_t kBatch = 64;
  std::vector<std::string> respelled(kBatch);
  std::vector<Change> changes(kBatch);
  std::vector<std::string_view> words;
  for (Row first = 0; first < model.rows; first += kBatch) {
    words.resize(std::min(kBatch, model.rows - first));
    for (Row i = 0; i < words.size(); ++i) {
      words[i] = model.word(first + i);
      changes[i] = respell(words[i], spelling, respelled[i]);
    }
    const std::vector<WordId> ids = table.find(words);
    for (Row i = 0; i < words.size(); ++i) visit(first + i, words[i], ids[i], changes[i]);
  }
}

// Whether the word can be encoded in two ways, as those with accents and Korean ones can.
bool has_accents(std::string_view word) {
  return std::ranges::any_of(word, is_beyond_ascii) && composed(word) != decomposed(word);
}

// By a spread of the rows. Any large vocabulary has a few such words.
bool often_decomposes(const ModelWords& model) {
  const std::size_t probes = std::min<std::size_t>(model.rows, 4096);
  std::size_t accented = 0;
  std::size_t apart = 0;
  for (std::size_t i = 0; i < probes; ++i) {
    const std::string_view word = model.word(static_cast<Row>(i * model.rows / probes));
    if (!has_accents(word)) continue;
    ++accented;
    apart += word == decomposed(word) ? 1 : 0;
  }
  return 10 * apart > accented;
}

std::vector<std::size_t> makers_among(std::span<const ModelWords> models) {
  std::vector<std::size_t> makers(models.size());
  std::iota(makers.begin(), makers.end(), 0);
  if (std::ranges::all_of(models, &ModelWords::is_partial)) return makers;
  std::erase_if(makers, [&](std::size_t model) { return models[model].is_partial; });
  return makers;
}

// Those of the two smallest models include every word that at most one model lacks.
WordTable candidate_words(std::span<const ModelWords> models, std::vector<std::size_t> order,
                          Spelling spelling) {
  std::ranges::stable_sort(order, {}, [&](std::size_t model) { return models[model].rows; });
  if (order.size() > 2 && !models[order[0]].is_partial) order.resize(2);
  WordTable candidates(models[order.back()].rows);
  for (const std::size_t model : order) {
    look_up_rows(models[model], spelling, candidates,
                 [&](Row, std::string_view word, WordId id, Change) {
                   if (id == kNoWord && !word.empty() && is_valid_utf8(word)) candidates.add(word);
                 });
  }
  return candidates;
}

// The model's row for each of `wanted`, or kAbsentRow.
std::vector<Row> find_rows(const ModelWords& model, Spelling spelling, const WordTable& wanted,
                           WordCounts& counts) {
  std::vector<Row> rows(wanted.size(), kAbsentRow);
  std::vector<Change> changes(wanted.size(), Change::no_row);
  WordTable others;
  WordCounts found;
  look_up_rows(model, spelling, wanted,
               [&](Row row, std::string_view word, WordId id, Change change) {
                 if (id != kNoWord) {
                   ++(rows[id] == kAbsentRow ? found.usable : found.repeated);
                   if (change >= changes[id]) return;
                   rows[id] = row;
                   changes[id] = change;
                 } else if (word.empty()) {
                   ++found.empty;
                 } else if (!is_valid_utf8(word)) {
                   ++found.invalid;
                 } else {
                   const std::size_t known = others.size();
                   ++(others.add(word) == known ? found.usable : found.repeated);
                 }
               });
  counts = found;
  return rows;
}

void warn_of_key_marks(const ModelWords& model, Observer& observer) {
  const auto marks = models::find_key_marks(model.rows, model.word);
  if (marks && !marks->of_subwords) observer.warning(model.name + ": " + marks->advice);
}

void sort_by_bytes(std::vector<WordId>& ids, const WordTable& words) {
  // The first eight bytes, as a number, settle most comparisons without a visit to the text.
  using Keyed = std::pair<std::uint64_t, WordId>;
  std::vector<Keyed> keyed;
  keyed.reserve(ids.size());
  for (const WordId id : ids) {
    const std::string_view word = words[id];
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < sizeof key; ++i) {
      key = key << 8 | (i < word.size() ? static_cast<unsigned char>(word[i]) : 0);
    }
    keyed.emplace_back(key, id);
  }
  std::ranges::sort(keyed, [&](const Keyed& a, const Keyed& b) {
    return a.first != b.first ? a.first < b.first : words[a.second] < words[b.second];
  });
  std::ranges::transform(keyed, ids.begin(), &Keyed::second);
}

}  // namespace

Vocabulary::Vocabulary(std::span<const ModelWords> models, WordCase word_case)
    : Vocabulary(models, Spelling{word_case}) {
  const auto decomposes = [&](std::size_t model) { return often_decomposes(models[model]); };
  const bool makers_decompose = std::ranges::any_of(makers_, decomposes);
  if (makers_decompose) {
    // Models that encode their accents alike keep their bytes, and so their samples.
    Vocabulary joined(models, Spelling{word_case, true});
    std::size_t accented = 0;
    for (WordId id = 0; id < joined.words_.size(); ++id) {
      accented += has_accents(joined.words_[id]) ? 1 : 0;
    }
    // Two encodings of a word shrink what all models have, and swell what any has.
    const std::size_t change = std::max(joined.words_.size(), words_.size()) -
                               (models[first_model()].is_partial ? joined.words_ : words_).size();
    if (change > accented / 10) *this = std::move(joined);
  }
  parallel_for(models.size(), [&](std::size_t model) {
    if (std::ranges::binary_search(makers_, model)) return;
    match_partial(model, !spelling_.composes && (makers_decompose || decomposes(model)));
  });
}

// It may not change how the others are matched, so its accents get a second look of their own.
void Vocabulary::match_partial(std::size_t model, bool accents_may_differ) {
  std::vector<Row>& rows = rows_[model];
  rows = find_rows(models_[model], spelling_, words_, counts_[model]);
  if (!accents_may_differ) return;
  WordTable lost;
  std::vector<std::pair<WordId, WordId>> places;  // In `words_` and in `lost`.
  for (WordId id = 0; id < rows.size(); ++id) {
    if (rows[id] != kAbsentRow || !has_accents(words_[id])) continue;
    places.emplace_back(id, lost.add(composed(words_[id])));
  }
  WordCounts unused;
  const std::vector<Row> found = find_rows(models_[model], {word_case(), true}, lost, unused);
  for (const auto& [id, place] : places) rows[id] = found[place];
}

Vocabulary::Vocabulary(std::span<const ModelWords> models, Spelling spelling)
    : models_(models),
      makers_(makers_among(models)),
      spelling_(spelling),
      rows_(models.size()),
      counts_(models.size()) {
  const WordTable candidates = candidate_words(models, makers_, spelling);
  parallel_for(makers_.size(), [&](std::size_t i) {
    const std::size_t model = makers_[i];
    rows_[model] = find_rows(models[model], spelling, candidates, counts_[model]);
  });

  std::vector<std::uint32_t> absences(candidates.size());
  for (const std::size_t model : makers_) {
    if (models[model].is_partial) continue;
    const std::vector<Row>& rows = rows_[model];
    for (WordId id = 0; id < rows.size(); ++id) absences[id] += rows[id] == kAbsentRow ? 1 : 0;
  }
  std::vector<WordId> shared;
  for (WordId id = 0; id < absences.size(); ++id) {
    if (absences[id] == 0) shared.push_back(id);
  }
  sort_by_bytes(shared, candidates);
  words_ = WordTable(shared.size());
  for (const WordId id : shared) words_.add(candidates[id]);

  parallel_for(makers_.size(), [&](std::size_t i) {
    const std::size_t model = makers_[i];
    const std::vector<Row> rows = std::exchange(rows_[model], std::vector<Row>(shared.size()));
    std::ranges::transform(shared, rows_[model].begin(), [&](WordId id) { return rows[id]; });
    for (WordId id = 0; id < rows.size(); ++id) {
      if (rows[id] == kAbsentRow && absences[id] == 1) ++counts_[model].lacking;
    }
  });
}

void Vocabulary::report(Observer& observer) const {
  for (std::size_t model = 0; model < models_.size(); ++model) {
    const WordCounts& counts = counts_[model];
    std::vector<std::string> parts;
    const auto mention = [&](std::size_t rows, std::string_view reason) {
      if (rows > 0) parts.push_back(fmt::format("{} {}", counted(rows, "row"), reason));
    };
    mention(
        counts.repeated,
        word_case() == WordCase::lower
            ? "with a repeated word once lower-cased (one in lower case counts, or else the first)"
            : "with a repeated word (the first counts)");
    mention(counts.invalid, "with a word that is not valid UTF-8");
    mention(counts.empty, "without a whole word");
    if (parts.empty()) continue;
    observer.note(fmt::format("{}: left out {}", models_[model].name, comma_list(parts)));
  }
  if (spelling_.composes) {
    observer.note("The models encode accents differently, so words are matched in Unicode's NFC");
  }
  const std::string cause = models_[first_model()].is_partial
                                ? "every model is partial, so these are the words that any has"
                                : what_shrinks_it();
  observer.note(fmt::format("Shared vocabulary: {}{}{}", counted(words_.size(), "word"),
                            cause.empty() ? "" : "; ", cause));
  note_partial(observer);
  warn_of_losses(observer);
}

// Layers have the same words, and so share a line.
void Vocabulary::note_partial(Observer& observer) const {
  const auto held_by = [&](std::size_t model) {
    return words_.size() - static_cast<std::size_t>(std::ranges::count(rows_[model], kAbsentRow));
  };
  for (std::size_t first = 0, end = 1; first < models_.size(); first = end++) {
    if (!models_[first].is_partial) continue;
    const std::size_t held = held_by(first);
    while (end < models_.size() && models_[end].is_partial && held_by(end) == held) ++end;
    observer.note(fmt::format("{}{}: partial, with {} of those words", models_[first].name,
                              end - first > 1 ? fmt::format(" to {}", models_[end - 1].name) : "",
                              held));
    if (2 * held < std::min(words_.size(), counts_[first].usable)) {
      warn_of_key_marks(models_[first], observer);
    }
  }
}

void Vocabulary::warn_of_losses(Observer& observer) const {
  if (const std::string lost = loss(); !lost.empty()) observer.warning(lost);

  // Prefixes and tags do no harm where the words match all the same.
  const auto is_matched = [&](std::size_t model) {
    return words_.size() >= counts_[model].usable / 2;
  };
  if (std::ranges::any_of(makers_, is_matched) ||
      models::find_key_marks(words_.size(), [&](Row id) { return words_[id]; })) {
    return;
  }
  for (const std::size_t model : makers_) warn_of_key_marks(models_[model], observer);
}

std::string Vocabulary::loss() const {
  std::vector<ModelSize> sizes;
  sizes.reserve(makers_.size());
  for (const std::size_t model : makers_) {
    sizes.push_back({models_[model].name, counts_[model].usable});
  }
  return vocabulary_loss(sizes, words_.size());
}

std::vector<std::size_t> Vocabulary::count_missing(const WordTable& wanted) const {
  std::vector<std::size_t> missing(models_.size());
  parallel_for(makers_.size(), [&](std::size_t i) {
    const std::size_t model = makers_[i];
    WordCounts unused;
    missing[model] =
        std::ranges::count(find_rows(models_[model], spelling_, wanted, unused), kAbsentRow);
  });
  return missing;
}

std::string Vocabulary::what_shrinks_it() const {
  const auto worst = std::ranges::max_element(counts_, {}, &WordCounts::lacking);
  if (worst->lacking == 0) return {};
  return fmt::format("{} shrinks it most: without that model it would have {}",
                     in_quotes(models_[worst - counts_.begin()].name),
                     words_.size() + worst->lacking);
}

}  // namespace rsa
