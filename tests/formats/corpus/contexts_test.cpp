#include "formats/corpus/contexts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/models/writers.hpp"
#include "formats/tables/cases.hpp"
#include "rsa/study.hpp"
#include "support/recording_observer.hpp"
#include "support/study_files.hpp"

namespace rsa::test {
namespace {

using testing::ElementsAre;

// With a star after each token that stands for its word.
std::multiset<std::string> sentences_of(const Contexts& drawn) {
  std::multiset<std::string> sentences;
  for (std::size_t i = 1; i < drawn.starts.size(); ++i) {
    std::vector<std::string> tokens;
    for (std::int64_t at = drawn.starts[i - 1]; at < drawn.starts[i]; ++at) {
      tokens.push_back(drawn.spellings[drawn.tokens[at]] + (drawn.owners[at] < 0 ? "" : "*"));
    }
    sentences.insert(fmt::format("{}", fmt::join(tokens, " ")));
  }
  return sentences;
}

// "a 0", "a 1"...
std::vector<std::string> numbered_lines(std::string_view start, int count) {
  std::vector<std::string> lines;
  lines.reserve(count);
  for (int i = 0; i < count; ++i) lines.push_back(fmt::format("{} n{}", start, i));
  return lines;
}

class DrawnContexts : public ReaderTest {
 protected:
  Contexts draw(std::vector<std::filesystem::path> files) const {
    ContextOptions options = options_;
    options.corpus.files = std::move(files);
    heard_ = {};
    return draw_contexts(options, heard_);
  }

  Contexts draw_from(const std::vector<std::string>& lines) const {
    return draw({write(fmt::format("{}\n", fmt::join(lines, "\n")))});
  }

  std::string describe(const std::filesystem::path& file) const override {
    return fmt::format("{}", fmt::join(sentences_of(draw({file})), "|"));
  }

  ContextOptions options_ = {.corpus = {}, .words = {"cat", "dog"}, .length = {2, 4}};
  mutable RecordingObserver heard_;
};

TEST_F(DrawnContexts, FindTheSentencesOfEveryFormat) {
  const std::string rest = "\t_\tNOUN\t_\t_\t0\troot\t_\t_\n";
  const std::string conllu = fmt::format(
      "# text = a cat\n1\ta{0}2\tcat{0}\n1-2\tthedog{0}1\tthe{0}2\tdog{0}3\tran{0}3.1\tcat{0}",
      rest);
  const std::string packed = compressed("xz", "a cat\nthe dog ran");
  const std::string wide = utf16(u"\uFEFFa cat\r\nthe dog ran\r\n", false);
  const std::string vertical =
      "<s id=\"1\">\na\tDT\n<g/>\ncat\tNN\n</s>\n"
      "<s>\nthe\tDT\n<name>\ndog\tNN\n</name>\nran\tVBD\n";
  expect_all_read(
      "a cat*|the dog* ran",
      {"a cat\nthe dog ran\n", "a  cat\r\n\r\nthe dog\tran",
       "<s> a cat </s> <s> the dog ran </s>\n", "a/DT cat/NN\nthe/DT dog/NN ran/VBD\n",
       "<s> a_DT cat_NN </s> <s> the_DT dog_NN ran_VBD </s>",
       "a\tDT\ncat\tNN\n\nthe\tDT\ndog\tNN\nran\tVBD\n", vertical, conllu, packed, wide});
  expect_read({{"a\tDT\ncat\tNN\n.\tSENT\nthe\tDT\ndog\tNN\n", "a cat* .|the dog*"}});
}

TEST_F(DrawnContexts, EndASentenceWithItsFile) {
  const Contexts drawn = draw(
      {folder_.write("a.vrt", "a\tDT\ncat\tNN\n"), folder_.write("b.vrt", "my\tDT\ndog\tNN\n")});
  EXPECT_THAT(sentences_of(drawn), ElementsAre("a cat*", "my dog*"));
}

TEST_F(DrawnContexts, HoldASentenceOnceAndOnlyIfItsLengthFits) {
  options_.words = {"dog", "eel", "cat", "fox"};
  const Contexts drawn = draw_from(
      {"cat", "cat bites dog cat", "a b c d fox", "no word wanted", "cat bites dog cat", "fox"});
  EXPECT_THAT(sentences_of(drawn), ElementsAre("cat* bites dog* cat*"));
  EXPECT_THAT(drawn.owners, ElementsAre(2, Contexts::kNoOwner, 0, 2));
  EXPECT_EQ(drawn.words, options_.words);
  EXPECT_THAT(drawn.occurrences, ElementsAre(2, 0, 5, 2));
}

TEST_F(DrawnContexts, MatchWordsAsTheLexiconCountsThem) {
  options_.words = {"cat", "été"};
  EXPECT_EQ(describe(write("a Cat\nun \xE9t\xE9\n")), "un été*");
  options_.corpus.lowercase = true;
  EXPECT_EQ(describe(write("a Cat\nun ÉTÉ\n")), "a Cat*|un ÉTÉ*");
  EXPECT_EQ(describe(write(fmt::format("a {} cat\n", std::string(1001, 'x')))), "a cat*");
}

TEST_F(DrawnContexts, TakeAllWordsByFrequencyIfNoneIsNamed) {
  options_.words = {};
  options_.corpus.min_count = 2;
  const Contexts drawn = draw_from({"c b rare", "b a c", "a c", "once only"});
  EXPECT_THAT(drawn.words, ElementsAre("c", "a", "b"));
  EXPECT_THAT(sentences_of(drawn), ElementsAre("a* c*", "b* a* c*", "c* b* rare"));
}

TEST_F(DrawnContexts, DependOnTheSeedAlone) {
  options_.words = {"cat"};
  std::vector<std::string> lines = numbered_lines("cat", 50'000);  // Several blocks.
  const auto drawn = sentences_of(draw_from(lines));
  EXPECT_EQ(drawn.size(), 10);
  std::ranges::reverse(lines);
  EXPECT_EQ(sentences_of(draw_from(lines)), drawn);

  options_.words = {"dog", "cat"};
  options_.per_word = 20;
  std::ranges::copy(numbered_lines("dog", 100), std::back_inserter(lines));
  const auto more = sentences_of(draw_from(lines));
  EXPECT_EQ(more.size(), 40);
  EXPECT_TRUE(std::ranges::includes(more, drawn));
  options_.seed = 1;
  EXPECT_FALSE(std::ranges::includes(sentences_of(draw_from(lines)), drawn));
}

TEST_F(DrawnContexts, GiveEverySentenceTheSameChance) {
  constexpr int kSeeds = 400;
  std::vector<std::string> lines = numbered_lines("cat", 20);
  lines.insert(lines.end(), 30, "cat n0");  // Repeats add nothing to its chance.
  const std::filesystem::path file = write(fmt::format("{}", fmt::join(lines, "\n")));
  options_.per_word = 5;
  std::map<std::string, int> draws;
  for (options_.seed = 0; options_.seed < kSeeds; ++options_.seed) {
    for (const std::string& sentence : sentences_of(draw({file}))) ++draws[sentence];
  }
  EXPECT_EQ(draws.size(), 20);
  // Binomial with a chance of 1 in 4, whose sd is 8.7.
  for (const auto& [sentence, count] : draws) EXPECT_NEAR(count, 100, 35) << sentence;
}

TEST_F(DrawnContexts, WarnOfACorpusWithoutSentences) {
  std::string line;
  for (int i = 0; i < 100'000; ++i) line += "a cat ";
  EXPECT_THAT(sentences_of(draw({write(line)})), ElementsAre());
  EXPECT_THAT(heard_.warnings, ElementsAre(Mentions("only 0 of the corpus's 200000", "--length")));
}

TEST_F(DrawnContexts, StopWhenAsked) {
  struct Impatient : Observer {
    bool stop_requested() const override { return true; }
  } observer;
  options_.corpus.files = {write("a cat\n")};
  EXPECT_THROW(draw_contexts(options_, observer), Stopped);
}

}  // namespace
}  // namespace rsa::test
