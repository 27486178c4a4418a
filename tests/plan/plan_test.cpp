#include "plan/plan.hpp"

#include <map>
#include <numeric>
#include <set>

#include "plan/buckets.hpp"
#include "plan/sampling.hpp"
#include "support/recording_observer.hpp"
#include "support/study_files.hpp"

namespace rsa::test {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::string>;

std::vector<WordId> numbers_below(std::size_t count) {
  std::vector<WordId> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

template <typename Item>
std::vector<Item> slice(const std::vector<Item>& items, std::size_t first, std::size_t end) {
  return {items.data() + first, items.data() + end};
}

template <typename Item>
std::size_t distinct(const std::vector<Item>& items) {
  return std::set(items.begin(), items.end()).size();
}

// These values come from a second implementation, in Python. If one of them changes, published
// studies can no longer be repeated: fix the code, never the test.
TEST(Sampling, NeverChanges) {
  SplitMix64 random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
  SplitMix64 rejecting(0);  // This bound rejects half of all draws.
  EXPECT_EQ(rejecting.below((1ULL << 63) + 1), 7070836379803831726U);
  EXPECT_EQ(rejecting.below((1ULL << 63) + 1), 8686239339925766635U);
  EXPECT_EQ(draw_samples(numbers_below(10), 5, 3, 0, "all"),
            (std::vector<WordId>{4, 9, 6, 8, 5, 1, 7, 2, 0, 0, 2, 3, 5, 7, 8}));
  EXPECT_THAT(draw_samples(numbers_below(345'232), 1, 4, ~0ULL, "bäume"),
              ElementsAre(153022, 39801, 64597, 239330));
}

TEST(Sampling, IsDisjointUntilThePoolRunsOutAndNeverRepeatsAWordInASample) {
  const auto drawn = draw_samples(numbers_below(47), 40, 10, 3, "all");
  for (std::size_t first = 0; first < drawn.size(); first += 40) {
    EXPECT_EQ(distinct(slice(drawn, first, first + 40)), 40);
  }
  EXPECT_EQ(distinct(drawn), 47);
  EXPECT_EQ(draw_samples(numbers_below(47), 7, 10, 3, "all"), slice(drawn, 0, 70));
}

TEST(Sampling, GivesEveryOrderAlike) {
  std::map<std::vector<WordId>, int> seen;
  for (std::uint64_t seed = 0; seed < 24'000; ++seed) {
    ++seen[draw_samples(numbers_below(4), 1, 4, seed, "all")];
  }
  EXPECT_EQ(seen.size(), 24);
  for (const auto& [order, times] : seen) EXPECT_NEAR(times, 1000, 125);  // Four sd.
}

TEST(WordTable, KeepsItsNumbersAsItGrows) {
  const Words words = unsorted_words(5000);
  WordTable table;
  for (WordId id = 0; id < words.size(); ++id) ASSERT_EQ(table.add(words[id]), id);
  for (WordId id = 0; id < words.size(); ++id) {
    ASSERT_EQ(table.add(words[id]), id);
    ASSERT_EQ(table.find(words[id]), id);
    ASSERT_EQ(table[id], words[id]);
  }
  const std::vector<std::string_view> batch = {words[4999], "absent", words[0]};
  EXPECT_THAT(table.find(batch), ElementsAre(4999, kNoWord, 0));
}

class Planning : public testing::Test {
 protected:
  Vocabulary match() {
    sources_.clear();
    for (const Words& words : models) {
      sources_.push_back({fmt::format("m{}", sources_.size()), words.size(),
                          [&words](Row row) -> std::string_view { return words[row]; }});
    }
    return {sources_, options.lowercase ? WordCase::lower : WordCase::keep};
  }

  void plan_study() {
    plan = make_plan(match(), lexicon.entries.empty() ? nullptr : &lexicon, given, options, heard);
  }

  std::string plan_refusal() {
    return refusal([&] { plan_study(); });
  }

  const Samples& bucket(std::string_view name) const {
    return plan.buckets.at(std::ranges::find(plan.buckets, name, &Samples::bucket) -
                           plan.buckets.begin());
  }

  Words drawn(std::string_view name) const {
    Words words;
    for (const WordId id : bucket(name).word_ids) words.push_back(plan.words[id]);
    return words;
  }

  // Enough samples are drawn in these tests to use up every pool.
  void expect_pool(std::string_view name, const Words& expected) const {
    const Words words = drawn(name);
    EXPECT_EQ(std::set(words.begin(), words.end()), std::set(expected.begin(), expected.end()))
        << name;
    EXPECT_EQ(bucket(name).pool_size, expected.size()) << name;
  }

  std::vector<Words> models;
  Lexicon lexicon;
  std::vector<GivenBucket> given;
  StudyOptions options;
  RecordingObserver heard;
  Plan plan;

 private:
  std::vector<ModelWords> sources_;
};

TEST_F(Planning, TakesAWordsFirstRowAndCountsWhatIsLeftOut) {
  const std::string with_nul("a\0b", 3);
  models = {{"b", "", "a", "b", "\xC3", "own", "own", with_nul, "b"},
            {"\xC3", "a", "", "b", with_nul},
            {"x", "x", "y", "z", "p", "q", "r", "s", "b", "a"}};
  const Vocabulary vocabulary = match();
  ASSERT_EQ(vocabulary.words().size(), 2);
  EXPECT_EQ(vocabulary.words()[0], "a");
  EXPECT_EQ(vocabulary.row(0, 1), 0);
  EXPECT_EQ(vocabulary.row(2, 1), 8);
  vocabulary.report(heard);
  EXPECT_EQ(heard.notes,
            "m0: left out 3 rows with a repeated word (the first counts), 2 rows with a word that "
            "is not valid UTF-8, 1 row without a whole word\n"
            "m1: left out 2 rows with a word that is not valid UTF-8, 1 row without a whole word\n"
            "m2: left out 1 row with a repeated word (the first counts)\n"
            "Shared vocabulary: 2 words\n");
}

TEST_F(Planning, LowerCasesByUnicodeRulesAndTheFirstRowWins) {
  models = {{"Élan", "élan", "DOG"}, {"dog", "ÉLAN"}};
  EXPECT_EQ(match().words().size(), 0);
  options.lowercase = true;
  const Vocabulary vocabulary = match();
  ASSERT_EQ(vocabulary.words().size(), 2);
  EXPECT_EQ(vocabulary.words()[1], "élan");
  EXPECT_EQ(vocabulary.row(0, 1), 0);
}

TEST_F(Planning, NamesTheModelThatShrinksTheVocabularyWhetherItIsSmallOrLarge) {
  const Words all = unsorted_words(100);
  models = {slice(all, 0, 50), slice(all, 0, 10), slice(all, 1, 60)};
  EXPECT_THAT(match().what_shrinks_it(), Mentions("'m1'", "would have 49"));
  models = {slice(all, 0, 50), slice(all, 0, 48), slice(all, 20, 100)};
  EXPECT_THAT(match().what_shrinks_it(), Mentions("'m2'", "would have 48"));
}

TEST_F(Planning, SamplesNeverChangeWithTheOrderOfModelsOrRows) {
  Words words = {"pear", "Zoo", "äpfel", "applesauces", "apple", "applesauce", "fig"};
  options.samples = 2;
  options.sample_size = 3;
  options.seed = 7;
  for (int turn = 0; turn < 5; ++turn) {
    std::rotate(words.begin(), words.begin() + 1, words.end());
    models = {words, {words.rbegin(), words.rend()}};
    models[turn % 2].emplace_back("extra");
    plan_study();
    EXPECT_EQ(drawn("all"), (Words{"äpfel", "pear", "applesauce", "fig", "applesauces", "Zoo"}));
    for (std::size_t i = 0; i < plan.words.size(); ++i) {
      EXPECT_EQ(models[1][plan.rows[1][i]], plan.words[i]);
    }
  }
}

TEST_F(Planning, FollowsThePapersBucketsAtEveryThreshold) {
  const Words words = unsorted_words(400);
  models = {words, words};
  const Words tags = {"NOUN", "VERB", "ADJ", "PROPN"};
  std::map<std::string, Words> pools = {{"all", words}};
  for (std::size_t i = 0; i < 390; ++i) {  // The lexicon lacks ten words.
    const std::uint64_t count = i < 300 ? 800 - i : std::array{500, 100, 99}[i % 3];
    const LexiconEntry entry = {words[i], count, tags[i % 4], std::array{1.0, 0.9, 0.89}[i % 3]};
    lexicon.entries.insert(lexicon.entries.begin(), entry);
    if (count >= 100)
      pools[i < 10 ? "high-freq" : i < 300 ? "mid-freq" : "low-freq"].push_back(words[i]);
    if (count <= 500 || i % 3 == 2 || i % 4 == 3) continue;
    const std::string tag = Words{"noun", "verb", "adj"}[i % 4];
    Words& high = pools[tag + "-high"];
    (high.size() < 10 ? high : pools[tag + "-mid"]).push_back(words[i]);
  }
  lexicon.has_pos = true;
  options.buckets = {"low-freq", "paper"};
  options.sample_size = 10;
  plan_study();
  std::vector<std::size_t> counts;
  for (const Samples& samples : plan.buckets) counts.push_back(samples.count());
  EXPECT_EQ(counts, (std::vector<std::size_t>{10, 100, 1, 10, 1, 4, 1, 4, 1, 4}));
  EXPECT_THAT(heard.notes, Mentions("lacks 10 of the 400"));

  options.samples = 40;
  plan_study();
  for (const auto& [name, pool] : pools) expect_pool(name, pool);
  EXPECT_EQ(bucket("high-freq").count(), 1);
  EXPECT_EQ(bucket("all").sampling, Sampling::disjoint);
  EXPECT_EQ(bucket("mid-freq").sampling, Sampling::overlapping);
  EXPECT_THAT(heard.warnings.back(), Mentions("'mid-freq' holds 29 disjoint samples, not 40"));
}

TEST_F(Planning, MovesTheThresholdsAndBreaksTiesInCountByBytes) {
  const Words words = {"f", "e", "d", "c", "b", "a", "x", "y", "z"};
  models = {words, words};
  for (const std::string& word : words) lexicon.entries.push_back({word, word < "x" ? 6U : 5U, ""});
  options.buckets = {"high-freq", "mid-freq", "low-freq"};
  options.sample_size = 3;
  options.low_count = {2, 5};
  plan_study();
  expect_pool("high-freq", {"a", "b", "c"});
  expect_pool("mid-freq", {"d", "e", "f"});
  expect_pool("low-freq", {"x", "y", "z"});
}

TEST_F(Planning, WarnsOfALexiconThatLacksMostWords) {
  models.assign(2, unsorted_words(10));
  for (const std::string& word : unsorted_words(3)) lexicon.entries.push_back({word, 1, ""});
  options.buckets = {"high-freq"};
  options.sample_size = 3;
  plan_study();
  EXPECT_THAT(heard.warnings, ElementsAre(Mentions("lacks 7 of the 10", "--lowercase")));
}

TEST_F(Planning, TakesFrequencyFromTheFirstModelsRowsWithoutALexicon) {
  const Words words = unsorted_words(100);
  models = {words, slice(words, 10, 100)};
  std::ranges::sort(models[1]);
  options.buckets = {"high-freq", "mid-freq", "low-freq"};
  options.sample_size = 10;
  plan_study();
  expect_pool("high-freq", slice(words, 10, 20));
  expect_pool("mid-freq", slice(words, 20, 40));
  expect_pool("low-freq", slice(words, 40, 100));
  EXPECT_THAT(heard.notes, Mentions("row order of 'm0'"));
}

TEST_F(Planning, RefusesAnAlphabeticalRowOrderOnlyWhereItWouldStandForFrequency) {
  Words sorted = unsorted_words(3000);
  std::ranges::sort(sorted);
  Words dictionary = sorted;
  for (std::size_t i = 0; i < dictionary.size(); i += 2) dictionary[i][0] = 'W';
  Words specials_first = sorted;
  specials_first.insert(specials_first.begin(), {"~unk", "~pad"});
  for (const Words& words :
       {sorted, dictionary, specials_first, Words(sorted.rbegin(), sorted.rend())}) {
    models = {words, words};
    options.buckets = {"low-freq"};
    EXPECT_THAT(plan_refusal(), Mentions("'m0'", "alphabetical", "--lexicon"));
    options.buckets = {"all"};
    EXPECT_NO_THROW(plan_study());
  }
}

TEST_F(Planning, AcceptsAFrequencyOrderWhoseTiesAreAlphabetical) {
  Words words = unsorted_words(3000);
  // By Zipf's law, half of all words occur once, a sixth twice, and so on.
  for (int count = 1; count < 100; ++count) {
    std::sort(words.begin() + 3000 / (count + 1), words.begin() + 3000 / count);
  }
  models = {words, words};
  options.buckets = {"high-freq"};
  plan_study();
  expect_pool("high-freq", slice(words, 0, 1000));
}

TEST_F(Planning, SaysWhyAPoolIsTooSmallAndWhichSizeFitsEveryBucket) {
  const Words words = unsorted_words(100);
  models = {slice(words, 3, 100), slice(words, 10, 100)};
  EXPECT_THAT(plan_refusal(), Mentions("'all' has 90 words", "'m1'", "--sample-size 90 or less"));

  for (const std::string& word : words) lexicon.entries.push_back({word, 501, ""});
  options.buckets = {"mid-freq"};
  options.sample_size = 60;
  EXPECT_THAT(plan_refusal(), Mentions("'mid-freq' has 30 words", "has 100 words", "lacks 10",
                                       "'m1': 10", "--sample-size 45 or less", "--low-count"));
  options.sample_size = 45;
  EXPECT_NO_THROW(plan_study());

  models[1] = {"other"};
  EXPECT_THAT(plan_refusal(), Mentions("has 0 words", "--lowercase"));
}

TEST_F(Planning, RefusesBucketsThatItCannotMake) {
  const auto choose = [&](const char* name, const Lexicon* counts) {
    options.buckets = {name};
    return refusal([&] { choose_buckets(options, counts, 0); });
  };
  options.lexicon = "counts.tsv";
  EXPECT_THAT(choose("lowfreq", nullptr), Mentions("did you mean 'low-freq'?", "adj-mid"));
  EXPECT_THAT(choose("paper", nullptr), Mentions("--lexicon", "--bucket all high-freq"));
  EXPECT_THAT(choose("verb-mid", &lexicon), Mentions("counts.tsv", "only counts"));
}

TEST_F(Planning, KeepsGivenSamplesInTheirOrder) {
  models = {{"a", "b", "c", "d"}, {"d", "c", "b", "a"}};
  given = {{"mine", "mine.txt", {{1, {"c", "A", "b"}}, {3, {"a", "b", "a"}}}}};
  options.samples_from = {"mine.txt"};
  options.lowercase = true;
  plan_study();
  ASSERT_EQ(plan.buckets.size(), 1);
  EXPECT_EQ(drawn("mine"), (Words{"c", "a", "b", "a", "b", "a"}));
  EXPECT_EQ(bucket("mine").pool_size, 3);
  EXPECT_EQ(bucket("mine").sampling, Sampling::given);
  EXPECT_THAT(heard.warnings, ElementsAre(Mentions("mine.txt, line 3", "'a'", "twice")));
}

TEST_F(Planning, NamesTheGivenWordsThatModelsLack) {
  models = {{"a", "b", "c", "d"}, {"a", "b", "c"}};
  given = {{"mine", "mine.txt", {{1, {"a", "b", "c"}}, {2, {"a", "d", "e"}}}}};
  options.samples_from = {"mine.txt"};
  EXPECT_THAT(plan_refusal(),
              Mentions("mine.txt, line 2", "'d', 'e'", "'m0' lacks 1, 'm1' lacks 2"));
}

}  // namespace
}  // namespace rsa::test
