// The scorers' parts, and rsa-gpu eval as a user runs it, on datasets small enough to score by eye.

#include <gtest/gtest.h>

#include "cli/program.hpp"
#include "io/delimited.hpp"
#include "tasks/eval/held_model.hpp"
#include "tasks/eval/kmeans.hpp"
#include "tasks/eval/known_words.hpp"

namespace rsa::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Not;
using testing::Pointwise;

TEST(Uppercase, IsPythons) {
  EXPECT_EQ(eval::uppercase("Straße éσς ıİ ﬁ ǅ ẞ ᾳ az09\xff"), "STRASSE ÉΣΣ Iİ FI Ǆ ẞ ΑΙ AZ09\xff");
}

TEST(SquaredDistances, FollowTheGeometry) {
  const auto between = [](const Matrix& rows, Geometry geometry, bool sparse = false) {
    const HeldModel model(rows, sparse);
    return eval::squared_distances({model, geometry}, std::vector<Row>{1, 0});
  };
  const auto are = [](double square) {
    return Pointwise(DoubleNear(1e-14), std::vector<double>{0, square, square, 0});
  };
  EXPECT_THAT(between({{5, 0}, {3, 4}}, Geometry::cosine), are(0.8));
  EXPECT_THAT(between({{5, 0, 0}, {3, 0, 4}}, Geometry::cosine, true), are(0.8));
  EXPECT_THAT(between({{0, 0}, {3, 4}}, Geometry::cosine, true), are(1));
  EXPECT_THAT(between({{5, 0}, {3, 4}}, Geometry::correlation), are(4));
  EXPECT_THAT(between({{5, 0}, {3, 4}}, Geometry::dot), are(20));
  EXPECT_THAT(between({{5, 0}, {3, 4}}, Geometry::euclidean), are(20));
  EXPECT_THAT(between({{5, 1}, {3, 16}}, Geometry::gaussian), are(13));
  EXPECT_THAT(between({{5, 0.5}, {3, 0.5}}, Geometry::gaussian_el, true), are(4));
  EXPECT_THAT(between({{5, 1}, {3, 2}}, Geometry::gaussian_kl), are(6.5));
  EXPECT_THAT(between({{0, 0}, {0, std::tanh(0.75)}}, Geometry::poincare), are(2.25));
  EXPECT_THAT(between({{1, 0}, {std::cosh(1.5), std::sinh(1.5)}}, Geometry::lorentz), are(2.25));
  EXPECT_THAT(between({{0, 3, 7}, {3, 0, 5}, {7, 5, 0}}, Geometry::precomputed), are(9));
}

Vector distances_on_a_line(const Vector& points) {
  Vector squares;
  for (const double a : points) {
    for (const double b : points) squares.push_back((a - b) * (a - b));
  }
  return squares;
}

// From the centres, as k-means is defined.
double sum_of_squares(const Vector& points, const std::vector<std::uint32_t>& clusters) {
  double squares = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < points.size(); ++j)
      sum += clusters[j] == clusters[i] ? points[j] : 0;
    const double centre = sum / static_cast<double>(std::ranges::count(clusters, clusters[i]));
    squares += (points[i] - centre) * (points[i] - centre);
  }
  return squares;
}

const Vector kLine = {0, 1, 10, 11, 21, 22, 33, 34, 35};

TEST(Kmeans, FindsTheBestOfAllClusteringsWithRestarts) {
  double lowest = INFINITY;
  for (int code = 0; code < 19'683; ++code) {  // 3^9
    std::vector<std::uint32_t> clusters;
    for (int rest = code; clusters.size() < kLine.size(); rest /= 3) clusters.push_back(rest % 3);
    lowest = std::min(lowest, sum_of_squares(kLine, clusters));
  }
  const Vector distances = distances_on_a_line(kLine);
  double worst_single_run = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_NEAR(sum_of_squares(kLine, eval::kmeans(distances, 9, 3, seed, 30)), lowest, 1e-12);
    worst_single_run =
        std::max(worst_single_run, sum_of_squares(kLine, eval::kmeans(distances, 9, 3, seed, 1)));
  }
  EXPECT_GT(worst_single_run, lowest + 1);
}

// Published scores are repeated from their seeds, so this may never change.
TEST(Kmeans, GivesTheSameClustersOnEveryPlatform) {
  EXPECT_THAT(eval::kmeans(distances_on_a_line({0, 1, 3, 6, 7, 11, 12, 16, 19}), 9, 4, 7, 1),
              ElementsAre(0, 0, 0, 3, 3, 2, 2, 1, 1));
}

TEST(Kmeans, MakesNoMoreClustersThanThereArePlaces) {
  const auto clusters = eval::kmeans(distances_on_a_line({2, 5, 2, 5, 5}), 5, 4, 0, 3);
  const std::uint32_t first = clusters[0];
  EXPECT_THAT(clusters, ElementsAre(first, 1 - first, first, 1 - first, 1 - first));
}

class Eval : public Program {
 protected:
  // The cosines with east are 0.8, 0.6, 0 and -0.6.
  Eval() {
    folder.write("m.vec", "east 1 0\nene 4 3\nNne 3 4\nnorth 0 2\nnnw -3 4\nnne 0 -1\n");
    folder.write("list.txt", "m.vec\n");
  }

  // The CSV's rows, with numbers to four decimals.
  std::string scores(const std::string& task, const std::string& dataset,
                     const std::string& options = "") {
    folder.write("set.txt", dataset);
    folder.write("tasks.txt", task + ",set.txt\n");
    return listed_scores(task, options);
  }

  std::string listed_scores(const std::string& task, const std::string& options) {
    EXPECT_EQ(run(command + "--force " + options), 0) << err;
    const auto number = [](std::string_view cell) {
      return cell.empty() ? "none" : fmt::format("{:.4f}", std::stod(std::string(cell)));
    };
    std::istringstream csv(file("scores.csv"));
    std::string line;
    std::getline(csv, line);
    EXPECT_EQ(line, "model,dataset,task,metric,score,coverage");
    std::string rows;
    for (Record record; std::getline(csv, line);) {
      split_record(line, {}, record);
      const auto& cells = record.fields;
      EXPECT_EQ(cells.at(2), task);
      rows += fmt::format("{} {} {} {} {}\n", cells[0], cells[1], cells[3], number(cells.at(4)),
                          number(cells.at(5)));
    }
    return rows;
  }

  std::string file(const char* name) const { return contents(folder.path() / name); }

  std::string command = "eval --models list.txt --tasks tasks.txt --device cpu ";
  std::string pairs = "east ene 9\neast NNE 5\neast north 6\neast nnw 1\neast west 2\n";
};

// The expected scores are NumPy's. The third question is a tie, and the last is not covered.
TEST_F(Eval, ChoosesThePairThatIsRelatedAsTheStemIs) {
  const std::string questions =
      "east:ene nne:north north:nne a\neast:north nne:nne ene:nnw b\neast:nne north:nnw north:nnw "
      "b\n"
      "nnw:north ene:east east:ene a\nnorth:nne ene:east nnw:ene b\neast:west nne:north north:nne "
      "a\n";
  EXPECT_EQ(scores("analogy", questions),
            "m set accuracy 0.8000 0.8333\nm set 3cosadd 0.6000 0.8333\n");
  EXPECT_THAT(scores("analogy", questions, "--unknown wrong"),
              testing::HasSubstr("accuracy 0.6667"));
  expect_refusal(command + "--force --answers answers.csv", "no analogies with a word to find");

  folder.write("open.txt", "east ene nne north\n");
  folder.write("tasks.txt", "analogy,open.txt,name=before\nanalogy,set.txt\nanalogy,open.txt\n");
  ASSERT_EQ(run(command + "--force"), 0) << err;
  EXPECT_THAT(file("scores.csv"), testing::AllOf(testing::HasSubstr("m,set,analogy,3cosadd,0.6,"),
                                                 testing::HasSubstr("m,open,analogy,3cosadd,1,")));
}

TEST_F(Eval, RanksEachRelationsPairsAgainstItsPrototypes) {
  folder.write("set/a.txt",
               "east:north ene:nne west:east\neast:nnw 9\nene:nne 8\nnorth:nnw 3\nnne:east "
               "1\neast:west 5\n");
  folder.write("set/b.txt", "nnw:north\neast:ene 1\nnorth:east 2\nnne:nnw 3\n");
  folder.write("set/c.txt", "east:west\neast:ene 1\nnorth:east 2\n");
  folder.write("tasks.txt", "analogy,set\n");
  EXPECT_EQ(listed_scores("analogy", ""),
            "m set spearman 0.2500 0.7000\nm set spearman_cosine 0.1500 0.7000\n"
            "m set/a spearman 1.0000 0.8000\nm set/a spearman_cosine 0.8000 0.8000\n"
            "m set/b spearman -0.5000 1.0000\nm set/b spearman_cosine -0.5000 1.0000\n"
            "m set/c spearman none 0.0000\nm set/c spearman_cosine none 0.0000\n");
  // (0.9 - 0.5 + 0) / 3
  EXPECT_THAT(listed_scores("analogy", "--unknown wrong"),
              testing::StartsWith("m set spearman 0.1333"));
  folder.write("list.txt", "m,m.vec,geometry=euclidean\n");
  EXPECT_THAT(listed_scores("analogy", ""), testing::StartsWith("m set spearman none"));
  EXPECT_THAT(err, testing::HasSubstr("analogies need cosines"));
}

// The expected correlations are SciPy's.
TEST_F(Eval, CorrelatesSimilaritiesWithRatings) {
  EXPECT_EQ(scores("similarity", pairs),
            "m set spearman 0.8000 0.8000\nm set pearson 0.8614 0.8000\n");
  EXPECT_THAT(out, Mentions("similarity:", "0.800", "80%", "Case is folded", "are dropped"));
  EXPECT_EQ(scores("relatedness", pairs, "--unknown wrong"),
            "m set spearman 0.8208 0.8000\nm set pearson 0.8309 0.8000\n");
  EXPECT_THAT(scores("similarity", pairs, "--keep-case"), Mentions("spearman 1.0000 0.6000"));
  EXPECT_THAT(scores("similarity", pairs, "--max-words 3"), Mentions("spearman 1.0000 0.4000"));
  EXPECT_THAT(file("scores.csv.json"), Mentions(R"("max_words": 3,)", R"("keep_case": false)",
                                                R"("words_used": 3)", R"("items": 5)"));
}

TEST_F(Eval, UsesEachModelsGeometry) {
  folder.write("d.vec",
               "east 0 1 2 3 4\nene 1 0 1 1 1\nnne 2 1 0 1 1\nnorth 3 1 1 0 1\nnnw 4 1 1 1 0\n");
  folder.write("list.txt", "flat,m.vec,geometry=euclidean\ngiven,d.vec,geometry=precomputed\n");
  EXPECT_THAT(
      scores("similarity", pairs),
      Mentions("flat set spearman 0.8000", "flat set pearson 0.5382", "given set pearson 0.8987"));
  // An unknown pair is as far apart as the furthest known one, not at distance 0.
  EXPECT_THAT(scores("similarity", pairs, "--unknown wrong"), Mentions("given set pearson 0.9201"));
  EXPECT_THAT(scores("analogy", "east ene north nnw\n"), Mentions("flat set 3cosadd none 1.0000"));
  EXPECT_THAT(err, Mentions("'flat' has no score on 'set'", "its geometry is euclidean"));
}

TEST_F(Eval, ScoresAllModelsOnTheCommonItems) {
  folder.write("few.vec", "east 1 0\nnorth 1 1\nnnw 0 1\nwest -1 0\n");
  folder.write("list.txt", "m.vec\nfew.vec\n");
  EXPECT_THAT(scores("similarity", pairs), Mentions("few set spearman 0.5000 0.6000"));
  EXPECT_THAT(out, Mentions("scored on different items"));
  EXPECT_THAT(scores("similarity", pairs, "--common-items"),
              Mentions("m set spearman 1.0000 0.4000", "few set spearman 1.0000 0.4000"));
  EXPECT_THAT(out, Not(Mentions("scored on different items")));
}

TEST_F(Eval, GivesATiedSynonymTheCreditOfAGuess) {
  const std::string questions =
      "east | ene | north | nnw\neast | nnw | north | ene\nnorth | nne | nnw | east\n"
      "east | ene | west | north\n";
  EXPECT_EQ(scores("synonymy", questions), "m set accuracy 0.5000 0.7500\n");
  EXPECT_EQ(scores("synonymy", questions, "--unknown wrong"), "m set accuracy 0.3750 0.7500\n");
}

TEST_F(Eval, ClustersIntoTheCoveredCategories) {
  folder.write("m.vec", "cat 9 1\ndog 80 1\nbat 1 7\ncar 1 9\nbus 0 60\n");
  const std::string words =
      "word,category\ncat,animal\ndog,animal\nbat,animal\ncar,vehicle\nbus,vehicle\noak,tree\n";
  EXPECT_EQ(scores("categorization", words), "m set purity 0.8000 0.8333\n");
  EXPECT_EQ(scores("categorization", words, "--unknown wrong"), "m set purity 0.6667 0.8333\n");
}

TEST_F(Eval, AnswersAnalogiesBySection) {
  folder.write("m.vec",
               "man 1 0 0\nwoman 1 1 0\nking 1 0 1\nKing 1 1 1.4\n=Queen 1 1 1\n=queen 0 0 -1\n"
               "apple 0 -1 0\nman 1 1 1.1\n");
  const std::string questions =
      ": family\nman woman king =queen\nman woman uncle aunt\n: food\nman woman king apple\n"
      ": none\nup down in out\n";
  EXPECT_EQ(scores("analogy", questions, "--answers answers.csv"),
            "m set 3cosadd 0.5000 0.5000\nm set 3cosmul 0.5000 0.5000\n"
            "m set/family 3cosadd 1.0000 0.5000\nm set/family 3cosmul 1.0000 0.5000\n"
            "m set/food 3cosadd 0.0000 1.0000\nm set/food 3cosmul 0.0000 1.0000\n"
            "m set/none 3cosadd none 0.0000\nm set/none 3cosmul none 0.0000\n");
  EXPECT_EQ(file("answers.csv"),
            "model,dataset,section,a,b,c,expected,3cosadd,3cosmul,3cosadd_right,3cosmul_right\n"
            "m,set,family,man,woman,king,'=queen,'=Queen,'=Queen,1,1\n"
            "m,set,food,man,woman,king,apple,'=Queen,'=Queen,0,0\n");
  EXPECT_THAT(scores("analogy", questions, "--unknown wrong"), Mentions("set 3cosadd 0.2500"));
  for (const char* option : {"--keep-case", "--allow-question-words"}) {
    scores("analogy", questions, std::string("--answers answers.csv ") + option);
    EXPECT_THAT(file("answers.csv"), Mentions("apple,King,")) << option;
  }
}

TEST_F(Eval, LeavesAScoreEmptyAndSaysWhy) {
  const auto expect_none = [&](const char* task, const char* dataset, const char* why) {
    EXPECT_THAT(scores(task, dataset), Mentions(" none "));
    EXPECT_THAT(err, Mentions("warning", why));
  };
  expect_none("similarity", "up down 1\nin out 2\n", "covers no item");
  expect_none("similarity", "east ene 1\nin out 2\n", "no two pairs with different ratings");
  expect_none("similarity", "north nne 1\nnorth nnw 2\n", "all pairs the same similarity");
  expect_none("categorization", "word,class\neast,a\nene,a\nup,b\n", "only one category");
  folder.write("m.vec", "east 1 0\nene 2 0\nnorth 3 0\n");
  expect_none("categorization", "word,class\neast,a\nene,a\nnorth,b\n", "in one place");
}

TEST_F(Eval, RanksTheModelsForTheFactors) {
  folder.write("best.vec", "east 1 0\nene 9 1\nnne 0 1\nnorth 1 1\nnnw -1 0\n");
  folder.write("worst.vec", "east 1 0\nene -1 0\nnne 1 1\nnorth 0 1\nnnw 9 1\n");
  folder.write("list.txt", "worst.vec\nbest.vec\nm.vec\n");
  folder.write("kinds.csv", "model,kind\nm,count\nbest,predict\nworst,count\n");
  scores("similarity", pairs, "--factors kinds.csv");
  // Ranks 2 and 3 against 1 give H = 12 / (3 * 4) * (25 / 2 + 1) - 3 * 4.
  EXPECT_THAT(file("scores.factors.csv"),
              Mentions("rank,,spearman,best,set,3,1,", "kruskal_wallis,kind,pooled,,,3,1.5,1,"));
  EXPECT_THAT(out, Mentions("Kruskal", "scores.factors.csv"));
  scores("similarity", pairs);
  EXPECT_THAT(err, Mentions("scores.factors.csv is from an earlier run"));

  folder.write("kinds.csv", "model,kind\nm,count\nbest,predict\n");
  expect_refusal(command + "--force --factors kinds.csv", "'worst'");
  EXPECT_THAT(err, Not(Mentions("Scoring")));
}

TEST_F(Eval, KeepsNamesAsText) {
  folder.write("list.txt", "\"=a,\"\"b\"\"\",m.vec\n");
  scores("similarity", pairs);
  EXPECT_THAT(file("scores.csv"), Mentions("\n\"'=a,\"\"b\"\"\",set,similarity,spearman,"));
  EXPECT_THAT(file("scores.csv.json"), Mentions(R"("name": "=a,\"b\"")"));
}

TEST_F(Eval, RefusesWrongUseAndLosesNothing) {
  scores("analogy", "east ene north nnw\n");
  const std::string before = file("scores.csv");
  expect_refusal(command, "exists already");
  command += "--force ";
  expect_refusal(command + "--out set.txt", "one of the inputs");
  expect_refusal(command + "--answers m.vec", "one of the inputs");
  expect_refusal(command + "--answers ./scores.csv", "would be this one file");
  expect_refusal(command + "--max-words 0", "not a number of words");
  expect_refusal(command + "--unknown zero", "neither drop nor wrong");
  expect_refusal(command + "--restarts 0", "--restarts cannot be 0");
  expect_refusal(command + "--common-items --unknown wrong", "only one of them");
  expect_refusal(command + "--memory 1K", "raise --memory");
  expect_refusal("eval --models list.txt", "--tasks is missing");
  folder.write("set.txt", "nothing of use\n");
  expect_refusal(command, "set.txt");
  EXPECT_EQ(file("scores.csv"), before);
}

}  // namespace
}  // namespace rsa::test
