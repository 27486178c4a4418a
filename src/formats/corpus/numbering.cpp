#include "formats/corpus/numbering.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/input_error.hpp"
#include "base/parallel.hpp"
#include "base/scratch_pool.hpp"
#include "formats/corpus/recent_words.hpp"
#include "formats/corpus/stretches.hpp"
#include "formats/corpus/text_blocks.hpp"
#include "formats/corpus/tokens.hpp"

namespace rsa::corpus {
namespace {

constexpr Coded kStartsBoth = kStartsDocument | kStartsSentence;

using RecentSpellings = RecentWords<15>;

// Spellings that were not known are numbered after those that were.
struct NumberedStretch {
  std::vector<Coded> tokens;
  WordTable new_spellings = WordTable(2000);
  std::vector<Arc> arcs;
  WordTable relations;
  Coded next_starts = 0;  // The flags of the token after these.
  bool has_marks = false;
  std::exception_ptr error;
};

class StretchNumberer final : public TokenSink {
 public:
  StretchNumberer(const CorpusFile& file, const NumberingOptions& options, const Stretch& stretch,
                  const WordTable& known, RecentSpellings& recent)
      : known_(known),
        recent_(recent),
        reader_(file.name, file.layout, *this, stretch.first_line),
        unit_(options.documents.value_or(DocumentUnit::marked)),
        last_line_(stretch.first_line - (stretch.starts_within_line ? 0 : 1)) {
    if (unit_ == DocumentUnit::paragraph && file.layout.is_token_a_line()) {
      unit_ = DocumentUnit::sentence;
    }
    if (options.dependencies && !std::ranges::all_of(stretch.text(), is_gap)) {
      dependencies_.emplace(file.name, file.layout, *options.dependencies);
    }
  }

  NumberedStretch read(std::string_view text) && {
    found_.tokens.reserve(text.size() / (dependencies_ ? 20 : 4));
    if (dependencies_) dependencies_->arcs.reserve(found_.tokens.capacity());
    reader_.read(text);
    number_waiting();
    note_empty_lines();
    if (dependencies_) {
      dependencies_->end_sentence();
      found_.arcs = std::move(dependencies_->arcs);
      found_.relations = std::move(dependencies_->relations);
    }
    return std::move(found_);
  }

 private:
  static constexpr std::size_t kMostWaiting = 64;
  struct Waiting {
    std::size_t place;
    std::size_t size;
  };

  void add(Token token) override {
    const std::string_view word = token.word.substr(0, kLongestToken + 1);
    const WordId id = recent_.find(word);
    note_empty_lines();
    found_.tokens.push_back((id == kNoWord ? 0 : id) | std::exchange(found_.next_starts, 0));
    if (id == kNoWord) {
      waiting_text_ += word;
      waiting_.push_back({found_.tokens.size() - 1, word.size()});
      if (waiting_.size() == kMostWaiting) number_waiting();
    }
    if (dependencies_) {
      dependencies_->add(reader_.text(), reader_.line());
    } else if (ends_sentence(token)) {
      end_sentence();
    }
  }

  // Many at once, so that their visits to memory overlap.
  void number_waiting() {
    waiting_text_.append(kSlack, ' ');
    std::vector<std::string_view> words;
    words.reserve(waiting_.size());
    const char* next = waiting_text_.data();
    for (const Waiting& token : waiting_)
      words.emplace_back(std::exchange(next, next + token.size), token.size);
    std::vector<WordId> ids = known_.find(words);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] == kNoWord) {
        ids[i] = static_cast<WordId>(known_.size()) + found_.new_spellings.add(words[i]);
      } else {
        recent_.remember(words[i], ids[i]);
      }
      found_.tokens[waiting_[i].place] |= ids[i];
    }
    waiting_.clear();
    waiting_text_.clear();
  }

  void end_sentence() override {
    found_.next_starts |= unit_ == DocumentUnit::sentence ? kStartsBoth : kStartsSentence;
    if (dependencies_) dependencies_->end_sentence();
  }

  void start_document() override {
    found_.has_marks = true;
    end_sentence();
    if (unit_ == DocumentUnit::marked) found_.next_starts = kStartsBoth;
  }

  void note_empty_lines() {
    if (unit_ != DocumentUnit::paragraph) return;
    if (reader_.line() > last_line_ + 1) found_.next_starts = kStartsBoth;
    last_line_ = reader_.line();
  }

  const WordTable& known_;
  RecentSpellings& recent_;
  TokenReader reader_;
  std::optional<DependencyReader> dependencies_;
  DocumentUnit unit_;
  std::size_t last_line_;         // With a word.
  std::vector<Waiting> waiting_;  // Tokens without their numbers.
  std::string waiting_text_;
  NumberedStretch found_;
};

// Adds the words of `some` to `all`, and gives their numbers there.
std::vector<WordId> add_all(const WordTable& some, WordTable& all) {
  std::vector<WordId> ids(some.size());
  for (WordId id = 0; id < some.size(); ++id) ids[id] = all.add(some[id]);
  return ids;
}

// Stretches are numbered a wave at a time, while the next wave is unpacked. Only between waves does
// the table of spellings grow, so the threads share it without locks.
class CorpusNumberer {
 public:
  CorpusNumberer(const NumberingOptions& options, std::size_t threads, SpillStore& store)
      : options_(options), store_(store), largest_wave_(4 * threads) {}

  std::uint64_t read(const CorpusFile& file) {
    const std::size_t first_passage = found_.passages.size();
    next_starts_ = kStartsBoth;
    bool has_marks = false;
    std::uint64_t tokens = 0;
    StretchCutter cutter(file, options_.dependencies.has_value());
    for (std::vector<Stretch> wave = next_wave(cutter); !wave.empty();) {
      const auto known = static_cast<WordId>(found_.spellings.size());
      for (NumberedStretch& stretch : number_and_advance(file, cutter, wave)) {
        if (stretch.error) std::rethrow_exception(stretch.error);
        keep(stretch, known);
        has_marks = has_marks || stretch.has_marks;
        tokens += stretch.tokens.size();
      }
    }
    if (has_marks || tokens == 0) return tokens;
    ++found_.unmarked_files;
    if (options_.documents) return tokens;
    for (StoredPassage& passage : std::span(found_.passages).subspan(first_passage)) {
      passage.sentences_are_documents = true;
      passage.documents = passage.sentences;
    }
    return tokens;
  }

  Numbering finish() && { return std::move(found_); }

 private:
  std::vector<Stretch> next_wave(StretchCutter& cutter) {
    std::vector<Stretch> wave;
    for (Stretch stretch; wave.size() < wave_size_ && cutter.next(stretch);) {
      wave.push_back(std::exchange(stretch, {}));
    }
    wave_size_ = std::min(2 * wave_size_, largest_wave_);
    return wave;
  }

  std::vector<NumberedStretch> number_and_advance(const CorpusFile& file, StretchCutter& cutter,
                                                  std::vector<Stretch>& wave) {
    const std::vector<Stretch> stretches = std::exchange(wave, {});
    std::vector<NumberedStretch> numbered(stretches.size());
    parallel_for(1 + stretches.size(), [&](std::size_t task) {
      if (task == 0) {
        wave = next_wave(cutter);
        return;
      }
      const Stretch& stretch = stretches[task - 1];
      recent_.with_one([&](RecentSpellings& recent) {
        try {
          numbered[task - 1] = StretchNumberer(file, options_, stretch, found_.spellings, recent)
                                   .read(stretch.text());
        } catch (const InputError&) {  // The file's first is the one to report.
          numbered[task - 1].error = std::current_exception();
        }
      });
    });
    return numbered;
  }

  void keep(NumberedStretch& stretch, WordId known) {
    if (stretch.tokens.empty()) {
      next_starts_ |= stretch.next_starts;
      return;
    }
    stretch.tokens.front() |= std::exchange(next_starts_, stretch.next_starts);
    const std::vector<WordId> spellings = add_all(stretch.new_spellings, found_.spellings);
    if (found_.spellings.size() >= kNumberBits) {
      throw input_error("the corpus has over a billion distinct words", "check that it is text");
    }
    found_.counts.resize(found_.spellings.size());
    std::uint32_t sentences = 0;
    std::uint32_t documents = 0;
    for (Coded& token : stretch.tokens) {
      const WordId id = token & kNumberBits;
      if (id >= known) token = (token & kStartsBoth) | spellings[id - known];
      ++found_.counts[token & kNumberBits];
      sentences += (token & kStartsSentence) != 0 ? 1 : 0;
      documents += (token & kStartsDocument) != 0 ? 1 : 0;
    }
    const std::vector<WordId> relations = add_all(stretch.relations, found_.relations);
    for (Arc& arc : stretch.arcs) arc.relation = relations[arc.relation];
    found_.passages.push_back(
        {store_.keep(stretch.tokens), store_.keep(stretch.arcs), sentences, documents});
  }

  const NumberingOptions& options_;
  SpillStore& store_;
  std::size_t largest_wave_;
  std::size_t wave_size_ = 1;  // At first all spellings are new, which is slow.
  ScratchPool<RecentSpellings> recent_;
  Numbering found_;
  Coded next_starts_ = 0;
};

// A last file without dependencies should not show only after hours. A pipe's head is lost once
// read.
void require_all_parsed(const CorpusOptions& corpus, const DependencyOptions& options) {
  check_corpus_files(corpus.files);
  for (const std::filesystem::path& file : corpus.files) {
    if (file == "-" || !std::filesystem::is_regular_file(file)) continue;
    TextBlocks blocks(file);
    const std::string_view head = blocks.next();
    if (std::ranges::all_of(head, is_gap)) continue;
    require_dependencies(blocks.name(), find_layout(blocks.name(), head, corpus.format), options);
  }
}

}  // namespace

Numbering number_tokens(const NumberingOptions& options, std::size_t threads, SpillStore& store,
                        Observer& observer) {
  if (options.dependencies) require_all_parsed(options.corpus, *options.dependencies);
  CorpusNumberer numberer(options, threads, store);
  for_each_corpus_file(
      options.corpus, [&](const CorpusFile& file) { return numberer.read(file); }, observer);
  return std::move(numberer).finish();
}

}  // namespace rsa::corpus
