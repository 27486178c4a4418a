// The layouts of SAT and SemEval-2012, with made-up items.

#include <gmock/gmock.h>

#include "formats/datasets/describe.hpp"
#include "formats/tables/cases.hpp"
#include "support/recording_observer.hpp"

namespace rsa::datasets {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long file is written in pieces.

using testing::ElementsAre;
using testing::HasSubstr;

class PairAnalogies : public test::ReaderTest {
 protected:
  std::string describe(const std::filesystem::path& file) const override {
    heard_ = {};
    const Dataset dataset = read_dataset({Task::analogy, "", file, "", answers_}, &heard_);
    const std::size_t skipped = dataset.skipped_lines;
    return test::described(dataset.items) +
           (skipped > 0 ? fmt::format(" skipped {}", skipped) : "");
  }

  std::string describe_folder(const char* name) const { return describe(folder_.path() / name); }

  std::optional<std::filesystem::path> answers_;
  mutable test::RecordingObserver heard_;
};

TEST_F(PairAnalogies, QuestionsAsDistributedAndAsPeopleSaveThem) {
  expect_all_read(
      "cub:bear?oak:tree/pup:dog!/hot:cold pen:ink?car:fuel!/up:down",
      {"# A remark\n\nFROM OUR EXAM\ncub bear n:n\noak tree n:n\npup dog n:n\nhot cold a:a\nb\n\n"
       "KS type: 2\npen ink n:n\ncar fuel n:n\nup down r:r\nno choice n:n\na\n",
       "Our questions\nSecond edition\nset one\ncub bear n:n\noak tree n:n\npup dog n:n\nhot cold "
       "a:a\nB\n"
       "pen ink n:n\ncar fuel n:n\nup down r:r\nA\n",
       "cub bear\noak tree\npup dog\nhot cold\nb\npen ink\ncar fuel\nup down\na\n",
       "set one\ncub bear\noak tree\npup dog\nhot cold\nb\nset one\npen ink\ncar fuel\nup "
       "down\na\n",
       "1;\ncub;bear\noak;tree\npup;dog\nhot;cold\nb;\n;\n2;\npen;ink\ncar;fuel\nup;down\na;\n",
       R"({"stem": ["cub", "bear"], "answer": 1, "choice": [["oak", "tree"], ["pup", "dog"], ["hot", "cold"]]})"
       "\n"
       R"({"prefix": "x", "choice": [["car", "fuel"], ["up", "down"]], "stem": ["pen", "ink"], "answer": 0})"});
  expect_read({{"cub:bear | pup:dog | oak:tree\n", "cub:bear?pup:dog!/oak:tree"},
               {"stem,a,b,answer\ncub:bear,oak:tree,pup : dog,b\n", "cub:bear?oak:tree/pup:dog!"},
               {"answer,b,a,stem\nb,pup:dog,oak:tree,cub:bear\n", "cub:bear?pup:dog!/oak:tree"}});
}

TEST_F(PairAnalogies, AFaultyQuestionIsLeftOutWhole) {
  const std::string sound = "exam\ncub bear n:n\noak tree n:n\npup dog n:n\nb\n";
  const std::string_view read = "cub:bear?oak:tree/pup:dog!";
  for (const char* faulty : {"exam\npen n:n\ncar fuel n:n\nup down r:r\nin out r:r\na\n",
                             "exam\npen ink n:n\ncar fuel n:n\nup down r:r\nc\n",
                             "exam\npen ink n:n\ncar fuel n:n\nup down r:r\n"}) {
    expect_read({{sound + sound + faulty, fmt::format("{0} {0} skipped 1", read)}});
  }
  expect_read({{"a1 b1\nc1 d1\ne1 f1\na\na2 b2\nc2 d2\ne2 f2\nb\nk l\nm n\no p\nq r\ns t\nu v\na\n",
                "a1:b1?c1:d1!/e1:f1 a2:b2?c2:d2/e2:f2! skipped 1"}});
  expect_refused({{R"({"stem": ["a", "b"], "choice": [["c", "d"], ["e", "f"]], "answer": 2})",
                   "line 1: this line is not a whole"},
                  {R"({"stem": ["a", "b"], "choice": [["c", "d"], ["e"]], "answer": 0})",
                   "line 1: this line is not a whole"},
                  {"\n{\"stem\": [\"a\", ", "line 2: this line is not JSON"},
                  {"a:b,c:d,e:f\ng:h,i:j,k:l\nm:n,op,q:r\n", "'op' is not a pair"}});
}

TEST_F(PairAnalogies, OtherAnalogiesAreReadAsTheyWere) {
  expect_read({{"a b c d\ne f g h\n", "a:b::c:d@ e:f::g:h@"},
               {"cat\tcats\nx\ndog\tdogs\n", "cat:cats::dog:dogs@ dog:dogs::cat:cats@ skipped 1"},
               {"en:a en:b fr:a fr:b\n", "en:a:en:b::fr:a:fr:b@"}});
}

TEST_F(PairAnalogies, ARelationAsDistributedAndAsPeopleSaveIt) {
  expect_all_read("(tree:oak,bird:wren) fish:cod=58.5@ dog:tail=-12@",
                  {"tree:oak,bird: wren.\nfish:cod 58.5\ndog:tail -12.0\n",
                   "Kinds\ntree:oak bird:wren\nfish:cod\t58.5\ndog:tail\t-12\n",
                   "tree:oak;bird:wren\npair;score\nfish:cod;58,5\ndog:tail;-12\n# End\n",
                   "tree:oak bird:wren\n 58.5 \"fish:cod\"\n-12.0 \"dog:tail\"\n"});
  expect_read({{"tree:oak\nfish:cod 5\nfish 4\nant:hill 3\ndog:tail 1\n",
                "(tree:oak) fish:cod=5@ ant:hill=3@ dog:tail=1@ skipped 1"}});
  expect_refused({{"# Ratings\n58.5 \"fish:cod\"\n-12.0 \"dog:tail\"\n", "has no prototypes"}});
}

TEST_F(PairAnalogies, TheOrganisersPackages) {
  const auto question = [](std::string_view pairs) {
    return fmt::format(
        "Question 1:\n\nConsider the following word pairs:\n\n{}\n\nWhat relation best "
        "describes these X:Y word pairs?\n\nnot:this\n",
        pairs);
  };
  folder_.write("all/data/Training/Phase1Questions/Phase1Questions-1a.txt",
                question("tree:oak\nbird:wren"));
  folder_.write("all/data/Testing/Phase1Questions/Phase1Questions-2b.txt", question("car:wheel"));
  folder_.write("all/data/Testing/Phase1Answers/Phase1Answers-2b.txt", "\"dog:tail\"\n");
  folder_.write("all/gold/GoldRatings-1a.txt",
                "#\n# Pairs: 2\n 58.0 \"fish:cod\"\n -4.0 \"cod:fish\"\n");
  EXPECT_EQ(describe_folder("all"), "1a(tree:oak,bird:wren) fish:cod=58@1a cod:fish=-4@1a");
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("1 relation without ratings, such as '2b'")));

  folder_.write("all/gold/GoldRatings-2b.txt", " 9.0 \"dog:tail\"\n");
  EXPECT_THAT(test::refusal([&] { describe_folder("all/data"); }), HasSubstr("answers="));
  EXPECT_THAT(test::refusal([&] { describe_folder("all/gold"); }), HasSubstr("Phase1Questions"));
  answers_ = folder_.path() / "all/gold";
  EXPECT_EQ(describe_folder("all/data/Testing"), "2b(car:wheel) dog:tail=9@2b");
  folder_.write("all/gold/copy/GoldRatings-2b.txt", " 9.0 \"dog:tail\"\n");
  EXPECT_THAT(test::refusal([&] { describe_folder("all/data"); }), HasSubstr("is also in"));
}

TEST_F(PairAnalogies, AFolderOfRelationsLessItsOtherFiles) {
  folder_.write("web/test1.txt", "tree:oak\nfish:cod 5\ncod:fish 1\n");
  folder_.write("web/test1_meta.txt", "a\n1,a,CLASS,Kind,Y is an X\n");
  folder_.write("web/pl-test1.txt", "tree:oak\nfish:cod 6\ncod:fish 2\n");
  EXPECT_EQ(describe_folder("web"), "test1(tree:oak) fish:cod=5@test1 cod:fish=1@test1");
  EXPECT_THAT(heard_.notes, HasSubstr("pl-* were left out"));
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace rsa::datasets
