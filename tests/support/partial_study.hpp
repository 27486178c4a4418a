#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "formats/results/bucket_values.hpp"
#include "rsa/study.hpp"
#include "support/recording_observer.hpp"
#include "support/study_files.hpp"

namespace rsa::test {

inline bool is_same_number(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

/// Five models in files, of which m1 and m4 lack the same words, and m3 others.
struct PartialModels {
  PartialModels() {
    keep(1, [](std::size_t row) { return row % 3 != 0; });
    keep(4, [](std::size_t row) { return row % 3 != 0; });
    keep(3, [](std::size_t row) { return row % 4 != 1; });
    options.samples = 3;
    options.sample_size = 30;
    options.device = "cpu";
  }

  template <class Test>
  void keep(std::size_t model, Test is_kept) {
    SmallModel kept;
    for (std::size_t row = 0; row < models[model].words.size(); ++row) {
      if (!is_kept(row)) continue;
      kept.words.push_back(models[model].words[row]);
      kept.vectors.push_back(models[model].vectors[row]);
    }
    models[model] = kept;
  }

  std::filesystem::path list_of(const std::set<std::size_t>& some, bool may_be_partial) const {
    std::string lines;
    for (const std::size_t i : some) {
      folder.write(fmt::format("m{}.vec", i), models[i].text());
      lines +=
          fmt::format("m{}.vec {} partial={}\n", i, fields[i], may_be_partial && is_partial[i]);
    }
    return folder.write("list.txt", lines);
  }

  Result study(const std::set<std::size_t>& some = {0, 1, 2, 3, 4}) {
    options.models = list_of(some, true);
    return run_study(options, heard);
  }

  /// Each pair has the bits that an ordinary study gives it on just the words that both have.
  void expect_pairs_as_if_alone(const Result& found) const {
    const Samples& samples = found.buckets[0].samples;
    const std::size_t last = samples.count() - 1;
    for (std::size_t a = 0; a < models.size(); ++a) {
      for (std::size_t b = a + 1; b < models.size(); ++b) {
        std::vector<std::size_t> places;
        std::string line;
        for (std::size_t i = 0; i < samples.sample_size; ++i) {
          const std::string& word = found.words[samples.word_ids[last * samples.sample_size + i]];
          if (std::ranges::count(models[a].words, word) *
                  std::ranges::count(models[b].words, word) ==
              0)
            continue;
          line += fmt::format("{}{}", places.empty() ? "" : ",", word);
          places.push_back(i);
        }
        expect_pair(found, a, b, places, line);
      }
    }
  }

  TempFolder folder;
  std::vector<SmallModel> models = related_models(5, 90);
  std::vector<bool> is_partial = {false, true, false, true, true};
  std::vector<std::string> fields = std::vector<std::string>(5);
  StudyOptions options;
  RecordingObserver heard;

 private:
  void expect_pair(const Result& found, std::size_t a, std::size_t b,
                   const std::vector<std::size_t>& places, const std::string& words) const {
    SCOPED_TRACE(fmt::format("m{} and m{}", a, b));
    std::set<std::size_t> some = {a, b, 0, 2};  // The last may be the control.
    if (some.size() == 2) return;               // Both have all words.
    StudyOptions alone = options;
    alone.models = list_of(some, false);
    alone.samples_from = {folder.write("common.txt", words + "\n")};
    RecordingObserver unheard;
    const BucketResult expected = run_study(alone, unheard).buckets[0];
    const std::size_t first = std::distance(some.begin(), some.find(a));
    const std::size_t second = std::distance(some.begin(), some.find(b));

    const BucketResult& bucket = found.buckets[0];
    const std::size_t last = bucket.samples.count() - 1;
    const std::size_t cell = (last * models.size() + a) * models.size() + b;
    for (const std::string& name : stored_measures(found.method)) {
      EXPECT_PRED2(is_same_number, values_in(bucket, name).at(cell),
                   name == "words_used"
                       ? static_cast<double>(places.size())
                       : values_in(expected, name).at(first * some.size() + second))
          << name;
    }
    for (std::size_t word = 0; options.per_word && word < bucket.samples.sample_size; ++word) {
      const std::size_t at = std::ranges::find(places, word) - places.begin();
      EXPECT_PRED2(is_same_number,
                   bucket.word_spearman[(last * bucket.samples.sample_size + word) *
                                            pair_count(models.size()) +
                                        pair_place(models.size(), a, b)],
                   at == places.size()
                       ? NAN
                       : expected.word_spearman[at * pair_count(some.size()) +
                                                pair_place(some.size(), first, second)]);
    }
  }
};

}  // namespace rsa::test
