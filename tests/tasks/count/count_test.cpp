#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "base/split_mix.hpp"
#include "support/files.hpp"
#include "support/recording_observer.hpp"
#include "tasks/count/run_count.hpp"

namespace rsa::count {
namespace {

using corpus::DocumentUnit;
using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Cells = std::map<std::pair<std::string, std::string>, double>;

struct Word {
  std::string form;
  std::size_t head = 0;
  std::string relation;
};
using Sentence = std::vector<Word>;

// Words of many lengths and very different frequencies, in trees. One in 20 occurs once.
std::vector<Sentence> random_sentences(std::size_t count, std::size_t longest) {
  SplitMix64 random(count);
  std::vector<Sentence> sentences(count);
  for (Sentence& sentence : sentences) {
    sentence.resize(count == 1 ? longest : 1 + random.below(longest));
    for (std::size_t i = 0; i < sentence.size(); ++i) {
      const std::uint64_t number =
          random.below(20) == 0 ? random.below(1 << 30) : random.below(1 + random.below(150));
      sentence[i] = {fmt::format("{}{}", std::string(1 + number % 13, 'w'), number),
                     i == 0 ? 0 : 1 + random.below(i), fmt::format("r{}", random.below(5))};
    }
  }
  return sentences;
}

std::string as_text(const std::vector<Sentence>& sentences, std::size_t paragraph = SIZE_MAX) {
  std::string text;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    for (const Word& word : sentences[i]) text.append(word.form).push_back(' ');
    text += (i + 1) % paragraph == 0 ? "\n\n" : "\n";
  }
  return text;
}

constexpr std::size_t kDocumentLength = 7;

std::string as_conllu(const std::vector<Sentence>& sentences) {
  std::string text;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    if (i % kDocumentLength == 0) text += "# newdoc id = a\n";
    std::size_t number = 0;
    for (const auto& [form, head, relation] : sentences[i]) {
      text += fmt::format("{}\t{}\t_\tNOUN\t_\t_\t{}\t{}\t_\t_\n", ++number, form, head, relation);
    }
    text += '\n';
  }
  return text;
}

// The slow twin.
Cells plain_cells(const std::vector<Sentence>& sentences, const Options& options) {
  std::map<std::string, std::uint64_t> counts;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence) ++counts[word.form];
  }
  const auto is_rare = [&](const Word& w) { return counts[w.form] < options.corpus.min_count; };
  const auto [kind, reach] = options.context.value_or(Context{});
  Cells cells;
  for (std::size_t s = 0; s < sentences.size(); ++s) {
    Sentence kept = sentences[s];
    std::erase_if(kept, is_rare);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const auto& [form, head, relation] = kept[i];
      for (std::size_t distance = 1; distance <= std::min(reach, i); ++distance) {
        const double amount =
            options.weight == Weight::harmonic ? 1.0 / static_cast<double>(distance) : 1;
        cells[{form, kept[i - distance].form}] += amount;
        cells[{kept[i - distance].form, form}] += amount;
      }
      if (kind == ContextKind::document) ++cells[{form, std::to_string(s / kDocumentLength + 1)}];
      if (kind == ContextKind::window || kind == ContextKind::document) continue;
      if (head == 0 || is_rare(sentences[s][head - 1])) continue;
      const std::string& above = sentences[s][head - 1].form;
      const bool typed = kind == ContextKind::typed;
      ++cells[{above, typed ? fmt::format("{}/{}", relation, form) : form}];
      ++cells[{form, typed ? fmt::format("{}-1/{}", relation, above) : above}];
    }
  }
  return cells;
}

template <class Number>
std::vector<double> joined(const std::vector<SpillStore::Item>& pieces) {
  std::vector<double> all;
  std::vector<Number> numbers;
  for (const SpillStore::Item& piece : pieces) {
    piece.read(numbers);
    all.insert(all.end(), numbers.begin(), numbers.end());
  }
  return all;
}

// The values are float32.
void expect_near(const Cells& found, const Cells& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (const auto& [cell, value] : expected) ASSERT_NEAR(found.at(cell), value, value * 2e-7);
}

TEST(RowSums, SortsFewCellsAndMany) {
  SplitMix64 random(0);
  RowSums row(1'000'000);
  for (const int cells : {3, 5000, 3}) {
    std::map<std::uint32_t, std::uint64_t> expected;
    for (int i = 0; i < cells; ++i) {
      const auto column = static_cast<std::uint32_t>(random.below(1'000'000));
      row.add(column, 2);
      expected[column] += 2;
    }
    std::vector<std::pair<const std::uint32_t, std::uint64_t>> found;
    row.sort();
    row.drain([&](std::uint32_t column, std::uint64_t sum) { found.emplace_back(column, sum); });
    EXPECT_THAT(found, testing::ElementsAreArray(expected));
  }
}

class Count : public testing::Test {
 protected:
  Count() {
    options.context = {ContextKind::window, 1};
    options.threads = 1;
  }

  void use(std::string_view text) { options.corpus.files = {folder.write("corpus", text)}; }
  void use(ContextKind kind, std::size_t reach = 0) { options.context = {kind, reach}; }

  Cells cells() {
    heard = {};
    const auto counts = run_count(options, heard);
    const CountMatrix& matrix = counts->matrix();
    const auto columns = joined<std::int32_t>(matrix.columns);
    const auto values =
        matrix.is_whole ? joined<std::int64_t>(matrix.values) : joined<float>(matrix.values);
    Cells found;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      for (auto cell = matrix.row_starts[row]; cell < matrix.row_starts[row + 1]; ++cell) {
        EXPECT_TRUE(cell == matrix.row_starts[row] || columns[cell - 1] < columns[cell]);
        found[{counts->words()[row].word,
               counts->context(static_cast<std::size_t>(columns[cell]))}] = values[cell];
      }
    }
    return found;
  }

  // As "word context count".
  std::vector<std::string> lines() {
    std::vector<std::string> found;
    for (const auto& [cell, value] : cells()) {
      found.push_back(fmt::format("{} {} {}", cell.first, cell.second, value));
    }
    return found;
  }

  std::string error() {
    return refusal([&] { cells(); });
  }

  // In one batch, and in several on three threads with the disk.
  void expect_always(const Cells& expected) {
    EXPECT_TRUE(cells() == expected);
    EXPECT_THAT(heard.notes, Not(HasSubstr("temporary file")));
    options.threads = 3;
    EXPECT_TRUE(cells() == expected);
    EXPECT_GT(heard.steps["counting batches"].back(), 1);
    options.memory = 700 << 10;
    EXPECT_TRUE(cells() == expected);
    EXPECT_THAT(heard.notes, HasSubstr("temporary file"));
  }

  test::TempFolder folder;
  test::RecordingObserver heard;
  Options options;
};

TEST_F(Count, WindowsStayInTheirSentenceAndCloseOverRareWords) {
  use("A b rare a\nb\nb a\n");
  options.corpus.lowercase = true;
  options.corpus.min_count = 2;
  EXPECT_THAT(lines(), ElementsAre("a b 3", "b a 3"));
}

TEST_F(Count, WindowsAreThePlainCountersWhateverTheResources) {
  const auto sentences = random_sentences(8000, 20);
  use(as_text(sentences));
  use(ContextKind::window, 2);
  options.corpus.min_count = 3;
  expect_always(plain_cells(sentences, options));
}

TEST_F(Count, WindowsReachAcrossBatchesInOneLongLine) {
  auto sentences = random_sentences(1, 130'000);
  // Whole passages of rare words lie between two neighbours.
  for (std::size_t i = 20'000; i < 50'000; ++i) sentences[0][i].form = fmt::format("{:x<20}", i);
  use(as_text(sentences));
  use(ContextKind::window, 3);
  options.corpus.min_count = 3;
  expect_always(plain_cells(sentences, options));
}

TEST_F(Count, FilteredDependenciesAreThePlainCounters) {
  const auto sentences = random_sentences(4000, 20);
  use(as_conllu(sentences));
  use(ContextKind::filtered);
  options.corpus.min_count = 3;
  expect_always(plain_cells(sentences, options));
}

TEST_F(Count, TypedDependenciesAreThePlainCounters) {
  const auto sentences = random_sentences(4000, 20);
  use(as_conllu(sentences));
  use(ContextKind::typed);
  options.corpus.min_count = 3;
  expect_always(plain_cells(sentences, options));
}

TEST_F(Count, MarkedDocumentsAndParagraphsAreThePlainCounters) {
  const auto sentences = random_sentences(7000, 20);
  use(as_conllu(sentences));
  use(ContextKind::document);
  options.corpus.min_count = 3;
  const Cells expected = plain_cells(sentences, options);
  expect_always(expected);
  use(as_text(sentences, kDocumentLength));
  options.documents = DocumentUnit::paragraph;
  options.memory.reset();
  EXPECT_TRUE(cells() == expected);
}

TEST_F(Count, HarmonicWeightsAreOneOverTheDistance) {
  const auto sentences = random_sentences(100, 40);
  use(as_text(sentences));
  use(ContextKind::window, 20);
  options.weight = Weight::harmonic;
  expect_near(cells(), plain_cells(sentences, options));
}

TEST_F(Count, PpmiIsSmoothedOverTheContextsThatAreKept) {
  const auto sentences = random_sentences(500, 20);
  use(as_text(sentences));
  options.weight = Weight::ppmi;
  options.min_context_count = 30;
  Cells counts = plain_cells(sentences, options);
  std::map<std::string, double> columns;
  for (const auto& [cell, n] : counts) columns[cell.second] += n;
  std::erase_if(columns, [](const auto& column) { return column.second < 30; });
  std::erase_if(counts, [&](const auto& cell) { return !columns.contains(cell.first.second); });
  std::map<std::string, double> rows;
  for (const auto& [cell, n] : counts) rows[cell.first] += n;
  double total = 0;
  for (const auto& [context, n] : columns) total += std::pow(n, 0.75);
  Cells expected;
  for (const auto& [cell, n] : counts) {
    const double pmi =
        std::log2(n / rows[cell.first] * total / std::pow(columns[cell.second], 0.75));
    if (pmi > 0) expected[cell] = pmi;
  }
  ASSERT_LT(expected.size(), counts.size());
  expect_near(cells(), expected);
}

TEST_F(Count, TheMostFrequentContextsStayAndTiesGoToTheEarlier) {
  use("a b\na c\na d\nd\nd\nd\n");
  options.max_contexts = 2;
  EXPECT_THAT(lines(), ElementsAre("a d 1", "b a 1", "c a 1", "d a 1"));
  options.max_contexts = 1;
  EXPECT_THAT(lines(), ElementsAre("b a 1", "c a 1", "d a 1"));
  EXPECT_THAT(heard.notes, HasSubstr("Rows of zeros: 1, such as 'a'"));
  options.min_context_count = 4;
  EXPECT_THAT(error(), HasSubstr("lower --min-context-count to 3"));
}

TEST_F(Count, SubsamplingKeepsTheExpectedShareBySeedAlone) {
  std::string text;
  for (int i = 0; i < 10'000; ++i)
    text += fmt::format("the the the the the the the of of w{}\n", i % 100);
  use(text);
  use(ContextKind::document);
  options.documents = DocumentUnit::file;
  options.subsampling.threshold = 0.01;
  const Cells first = cells();
  // Five standard deviations.
  EXPECT_NEAR(first.at({"the", "1"}), 70'000 * std::sqrt(0.01 / 0.7), 430);
  EXPECT_NEAR(first.at({"of", "1"}), 20'000 * std::sqrt(0.01 / 0.2), 295);
  EXPECT_EQ(first.at({"w0", "1"}), 100);
  options.threads = 3;
  EXPECT_EQ(cells(), first);
  options.subsampling.seed = 1;
  EXPECT_NE(cells(), first);
}

TEST_F(Count, EachFileHasItsMarksOrElseItsSentencesForDocuments) {
  use(ContextKind::document);
  options.corpus.files = {
      folder.write("marked",
                   "<text id=\"x\">\n<s>\na\tNN\n</s>\n<s>\na\tNN\n</s>\n</text>\n"
                   "<text>\n</text>\n<text>\nb\tNN\n</text>\n"),
      folder.write("lines", "a\n\nb\n")};
  EXPECT_THAT(lines(), ElementsAre("a 1 2", "a 3 1", "b 2 1", "b 4 1"));
  EXPECT_THAT(heard.notes, HasSubstr("no document is marked in 1 file"));
  options.documents = DocumentUnit::sentence;
  EXPECT_THAT(lines(), ElementsAre("a 1 1", "a 2 1", "a 4 1", "b 3 1", "b 5 1"));
  options.documents = DocumentUnit::file;
  EXPECT_THAT(lines(), ElementsAre("a 1 2", "a 2 1", "b 1 1", "b 2 1"));
}

TEST_F(Count, RangesAndEmptyNodesAreNoWordsAndEnhancedDependenciesCountOnce) {
  use("1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
      "1\ta\t_\tNOUN\t_\t_\t2\tobl\t2:obl:in|2.1:obj|3:nsubj\t_\r\n"
      "2\tb\t_\tVERB\t_\t_\t0\troot\t0:root\t_\r\n"
      "2.1\tx\t_\tVERB\t_\t_\t_\t_\t2:conj\t_\r\n"
      "3\tc\t_\tVERB\t_\t_\t2\tconj\t2:conj\t_");
  use(ContextKind::typed);
  EXPECT_THAT(lines(), ElementsAre("a obl-1/b 1", "b conj/c 1", "b obl/a 1", "c conj-1/b 1"));
  options.dependencies.enhanced = true;
  EXPECT_THAT(lines(), ElementsAre("a nsubj-1/c 1", "a obl-1/b 1", "a obl:in-1/b 1", "b conj/c 1",
                                   "b obl/a 1", "b obl:in/a 1", "c conj-1/b 1", "c nsubj/a 1"));
  use(ContextKind::filtered);
  EXPECT_THAT(lines(), ElementsAre("a b 1", "a c 1", "b a 1", "b c 1", "c a 1", "c b 1"));
}

TEST_F(Count, AVerticalFileHasItsDependenciesWhereItIsSaidTo) {
  use("<s>\ndog\tdog\tNN\t1\t2\tSBJ\nbarks\tbark\tVBZ\t2\t0\tROOT\n</s>\n");
  use(ContextKind::typed);
  EXPECT_THAT(error(), HasSubstr("--dependency-columns 6:7"));
  options.dependencies.columns = {5, 6};
  EXPECT_THAT(lines(), ElementsAre("barks SBJ/dog 1", "dog SBJ-1/barks 1"));
  options.dependencies.columns = {5, 4};
  EXPECT_THAT(error(), HasSubstr("line 2: '1' names no relation"));
}

TEST_F(Count, BrokenDependenciesAreRefusedAtTheFirstOnesLine) {
  use(ContextKind::typed);
  options.threads = 3;
  const std::string sound = as_conllu(random_sentences(1000, 20));
  const auto expect = [&](std::string_view line, std::string_view cause) {
    use(fmt::format("{0}1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n{1}\n\n{0}{1}\n", sound, line));
    EXPECT_THAT(error(),
                HasSubstr(fmt::format("line {}: {}", std::ranges::count(sound, '\n') + 2, cause)));
  };
  expect("2\tb\t_\tX\t_\t_\t_\t_\t_\t_", "the head is '_'");
  expect("2\tb\t_\tX\t_\t_\t3\tobj\t_\t_", "the head is token 3, but the sentence has 2");
  expect("2\tb\t_\tX\t_\t_\t1\t_\t_\t_", "'_' names no relation");
  expect("1\tb\t_\tX\t_\t_\t0\troot\t_\t_", "token 2 of a sentence has the number 1");
}

TEST_F(Count, AnUnparsedLastFileIsRefusedBeforeAnyIsRead) {
  use(as_conllu(random_sentences(5, 5)));
  use(ContextKind::filtered);
  options.corpus.files.push_back(folder.write("empty", "\n"));
  EXPECT_FALSE(cells().empty());
  options.corpus.files.push_back(folder.write("plain", "the dog barks\n"));
  EXPECT_THAT(error(), HasSubstr("plain text has no dependencies"));
  EXPECT_TRUE(heard.warnings.empty());
}

TEST_F(Count, WhatCannotBeMeantIsRefused) {
  use("a\nb\n");
  EXPECT_THAT(error(), HasSubstr("no word has a context"));
  options.memory = 10;
  EXPECT_THAT(error(), HasSubstr("use --memory 1M or more"));
  options.documents = DocumentUnit::file;
  EXPECT_THAT(error(), HasSubstr("--documents is only for documents"));
  use(ContextKind::document);
  options.weight = Weight::harmonic;
  EXPECT_THAT(error(), HasSubstr("--weight harmonic is only for windows"));
}

TEST_F(Count, NoFileIsReplacedUnaskedOrByAFailure) {
  use("b a a\n");
  options.out = folder.path() / "m.w1";
  EXPECT_THAT(error(), HasSubstr("m.w1.npz"));
  options.out += ".npz";
  const auto words = folder.write("m.w1.vocab", "mine");
  EXPECT_THAT(error(), AllOf(HasSubstr("m.w1.vocab"), HasSubstr("--force")));
  options.force = true;
  options.corpus.min_count = 9;
  EXPECT_THAT(error(), HasSubstr("no word occurs"));
  EXPECT_EQ(test::contents(words), "mine");
  EXPECT_FALSE(std::filesystem::exists(options.out));
  options.corpus.min_count = 1;
  cells();
  EXPECT_EQ(test::contents(words), "a\nb\n");
  EXPECT_EQ(test::contents(folder.path() / "m.w1.contexts"), "a\nb\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

}  // namespace
}  // namespace rsa::count
