#include "tasks/eval/scorers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "report/analysis/rank_tests.hpp"
#include "tasks/eval/kmeans.hpp"
#include "tasks/eval/offsets.hpp"

namespace rsa::eval {
namespace {

using Covered = std::vector<bool>;

// Why a model has no score on a dataset.
struct Unscorable {
  std::string why;
};

using Verdict = std::variant<std::vector<double>, Unscorable>;

const Unscorable kOverflow = {"its numbers are too large for float64"};

// The share of `right` among the items that count.
double accuracy(double right, const Scores& counts, const Policy& policy) {
  const std::size_t asked = policy.unknown == Unknown::wrong ? counts.items : counts.covered;
  return asked == 0 ? NAN : right / static_cast<double>(asked);
}

bool is_constant(std::span<const double> values) {
  return std::ranges::all_of(values, [&](double value) { return value == values.front(); });
}

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

// A tie earns what a guess among the tied would, wherever the file puts the right one.
double credit_for(std::span<const double> similarities, std::size_t right) {
  const double highest = std::ranges::max(similarities);
  if (similarities[right] < highest) return 0;
  return 1.0 / static_cast<double>(std::ranges::count(similarities, highest));
}

Verdict judge(const ModelToScore& model, const datasets::RatedPairs& items, const Covered& covered,
              const Scores& /*counts*/) {
  std::vector<double> ratings;
  std::vector<double> similarities;
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    const auto& [first, second, rating] = items.pairs[i];
    ratings.push_back(rating);
    similarities.push_back(
        similarity_of(model.space, model.words.row(first), model.words.row(second)));
  }
  if (!all_finite(similarities)) return kOverflow;
  if (model.policy.unknown == Unknown::wrong && !similarities.empty()) {
    // To a distance, gensim's 0 would mean the closest pair there can be.
    similarities.resize(covered.size(),
                        zero_is_neutral(model.space.geometry) ? 0 : std::ranges::min(similarities));
    for (std::size_t i = 0; i < covered.size(); ++i) {
      if (!covered[i]) ratings.push_back(items.pairs[i].rating);
    }
  }
  if (is_constant(ratings)) return Unscorable{"it covers no two pairs with different ratings"};
  if (is_constant(similarities)) return Unscorable{"it gives all pairs the same similarity"};
  return std::vector{rank_correlation(ratings, similarities).rho,
                     similarity(Geometry::correlation, ratings, similarities)};
}

Verdict judge(const ModelToScore& model, const datasets::ChoiceQuestions& items,
              const Covered& covered, const Scores& counts) {
  double right = 0;
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    const datasets::ChoiceQuestion& question = items.questions[i];
    std::vector<double> similarities(question.alternatives.size());
    std::ranges::transform(question.alternatives, similarities.begin(), [&](const auto& word) {
      return similarity_of(model.space, model.words.row(question.prompt), model.words.row(word));
    });
    if (!all_finite(similarities)) return kOverflow;
    right += credit_for(similarities, question.right);
  }
  return std::vector{accuracy(right, counts, model.policy)};
}

Verdict judge(const ModelToScore& model, const datasets::ClassedWords& items,
              const Covered& covered, const Scores& counts) {
  std::vector<Row> rows;
  std::vector<std::size_t> categories;
  std::vector<bool> present(items.categories.size());
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    rows.push_back(model.words.row(items.words[i].word));
    categories.push_back(items.words[i].category);
    present[categories.back()] = true;
  }
  const std::size_t k = std::count(present.begin(), present.end(), true);
  if (k < 2) return Unscorable{"it covers only one category"};
  if (k == rows.size()) return Unscorable{"it covers no two words of one category"};
  const std::vector<double> distances = squared_distances(model.space, rows);
  const double total = std::accumulate(distances.begin(), distances.end(), 0.0);
  if (!std::isfinite(total)) return kOverflow;
  if (total == 0) return Unscorable{"it puts all the words in one place"};

  const std::vector<std::uint32_t> clusters =
      kmeans(distances, rows.size(), k, model.policy.seed, model.policy.restarts);
  std::vector<std::vector<double>> members(k, std::vector<double>(present.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) ++members[clusters[i]][categories[i]];
  double in_majority = 0;
  for (const std::vector<double>& cluster : members) in_majority += std::ranges::max(cluster);
  return std::vector{accuracy(in_majority, counts, model.policy)};
}

Unscorable without_cosines(const Space& space) {
  return {fmt::format("analogies need cosines, and its geometry is {}", to_string(space.geometry))};
}

// Leaves the scores to mark_answers().
Verdict judge(const ModelToScore& model, const datasets::Analogies& /*items*/,
              const Covered& /*covered*/, const Scores& /*counts*/) {
  if (!model.space.has_cosines()) return without_cosines(model.space);
  return std::vector<double>(2);
}

RowPair rows_of(const ModelToScore& model, const datasets::WordPair& pair) {
  return {model.words.row(pair.first), model.words.row(pair.second)};
}

// Leaves the second score to mark_choices().
Verdict judge(const ModelToScore& model, const datasets::PairQuestions& items,
              const Covered& covered, const Scores& counts) {
  if (!model.space.has_cosines()) return without_cosines(model.space);
  double right = 0;
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    const datasets::PairQuestion& question = items.questions[i];
    std::vector<double> similarities;
    for (const datasets::WordPair& choice : question.choices) {
      const RowPair rows = rows_of(model, choice);
      const double product = offset_product(model.space, rows_of(model, question.stem), rows);
      similarities.push_back(per_offset_length(product, model.space, rows));
    }
    if (!all_finite(similarities)) return kOverflow;
    right += credit_for(similarities, question.right);
  }
  return std::vector{accuracy(right, counts, model.policy), 0.0};
}

// Leaves the scores to score_relations().
Verdict judge(const ModelToScore& model, const datasets::RatedRelations& /*items*/,
              const Covered& /*covered*/, const Scores& /*counts*/) {
  if (!model.space.has_cosines()) return without_cosines(model.space);
  return std::vector<double>(2);
}

// Each pair's offset against the sum of its prototypes', which ranks the pairs as their mean does.
void score_relations(const ModelToScore& model, const datasets::RatedRelations& items,
                     const Covered& covered, Outcome& outcome) {
  const bool counts_unknown = model.policy.unknown == Unknown::wrong;
  struct Columns {
    std::vector<double> ratings;
    std::array<std::vector<double>, 2> by_metric;
  };
  std::vector<Columns> columns(items.relations.size());
  outcome.sections.resize(items.relations.size(), {.values = {NAN, NAN}});
  for (std::size_t i = 0; i < covered.size(); ++i) {
    const auto& [words, rating, relation] = items.pairs[i];
    ++outcome.sections[relation].items;
    outcome.sections[relation].covered += covered[i] ? 1 : 0;
    if (!outcome.why_none.empty() || (!covered[i] && !counts_unknown)) continue;
    double product = 0;
    for (const datasets::WordPair& prototype : items.relations[relation].prototypes) {
      if (!covered[i] || !model.words.has(prototype)) continue;
      product += offset_product(model.space, rows_of(model, prototype), rows_of(model, words));
    }
    columns[relation].ratings.push_back(rating);
    columns[relation].by_metric[0].push_back(product);
    columns[relation].by_metric[1].push_back(
        covered[i] ? per_offset_length(product, model.space, rows_of(model, words)) : 0);
  }
  if (!outcome.why_none.empty()) return;
  for (std::size_t metric = 0; metric < outcome.whole.values.size(); ++metric) {
    double sum = 0;
    std::size_t scored = 0;
    for (std::size_t relation = 0; relation < columns.size(); ++relation) {
      const std::vector<double>& ratings = columns[relation].ratings;
      const std::vector<double>& found = columns[relation].by_metric[metric];
      if (is_constant(ratings) || is_constant(found) || !all_finite(found)) continue;
      sum += outcome.sections[relation].values[metric] = rank_correlation(ratings, found).rho;
      ++scored;
    }
    outcome.whole.values[metric] =
        scored == 0 ? NAN : sum / static_cast<double>(counts_unknown ? columns.size() : scored);
  }
  if (std::isnan(outcome.whole.values.front()))
    outcome.why_none = "it ranks the pairs of no relation";
}

void pose_choices(const ModelToScore& model, const datasets::PairQuestions& items,
                  const Covered& covered, std::vector<Triple>& questions) {
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    const auto [a, b] = rows_of(model, items.questions[i].stem);
    for (const datasets::WordPair& choice : items.questions[i].choices) {
      questions.push_back({a, b, model.words.row(choice.first)});
    }
  }
}

// The choice c : d wins whose d is most like the answer to a : b = c : ?. Takes those from `found`.
void mark_choices(const ModelToScore& model, const datasets::PairQuestions& items,
                  const Covered& covered, std::span<const ByMetric<Row>>& found, Scores& scores) {
  double right = 0;
  for (std::size_t i = 0; i < covered.size(); ++i) {
    if (!covered[i]) continue;
    std::vector<double> similarities;
    for (const datasets::WordPair& choice : items.questions[i].choices) {
      const Row answer = found[similarities.size()].add;
      const Row d = model.words.row(choice.second);
      // Rounding must not part two choices that are both met exactly.
      if (answer == kNoRow || answer == d) {
        similarities.push_back(answer == d ? 1 : -1);
      } else {
        similarities.push_back(similarity_of(model.space, answer, d));
      }
    }
    found = found.subspan(similarities.size());
    right += credit_for(similarities, items.questions[i].right);
  }
  scores.values.back() = accuracy(right, scores, model.policy);
}

void pose_questions(const ModelToScore& model, const datasets::Analogies& items,
                    const Covered& covered, Outcome& outcome, std::vector<Triple>& questions) {
  outcome.sections.resize(items.sections.size(), {.values = {NAN, NAN}});
  for (std::size_t i = 0; i < covered.size(); ++i) {
    const datasets::Analogy& question = items.questions[i];
    ++outcome.sections[question.section].items;
    if (!covered[i]) continue;
    ++outcome.sections[question.section].covered;
    if (!outcome.why_none.empty()) continue;
    outcome.answers.push_back({.question = i, .rows = {}, .right = {}});
    questions.push_back(
        {model.words.row(question.a), model.words.row(question.b), model.words.row(question.c)});
  }
}

void mark_answers(const ModelToScore& model, const datasets::Analogies& items, Outcome& outcome) {
  std::vector<ByMetric<double>> right(items.sections.size());
  ByMetric<double> total;
  for (AnalogyAnswer& answer : outcome.answers) {
    const datasets::Analogy& question = items.questions[answer.question];
    const auto is_right = [&](Row row) {
      const Row first = row == kNoRow ? kNoRow : model.words.row(model.space.model.word(row));
      return first != kNoRow && std::ranges::any_of(question.answers, [&](const auto& word) {
               return model.words.row(word) == first;
             });
    };
    answer.right = {is_right(answer.rows.add), is_right(answer.rows.mul)};
    for (ByMetric<double>* hits : {&right[question.section], &total}) {
      hits->add += answer.right.add ? 1 : 0;
      hits->mul += answer.right.mul ? 1 : 0;
    }
  }
  const auto fill = [&](Scores& scores, ByMetric<double> hits) {
    scores.values = {accuracy(hits.add, scores, model.policy),
                     accuracy(hits.mul, scores, model.policy)};
  };
  fill(outcome.whole, total);
  for (std::size_t i = 0; i < right.size(); ++i) fill(outcome.sections[i], right[i]);
}

Outcome outcome_of(const ModelToScore& model, const datasets::Dataset& dataset,
                   const Covered& covered) {
  Outcome outcome;
  Scores& whole = outcome.whole;
  whole.items = covered.size();
  whole.covered = std::count(covered.begin(), covered.end(), true);
  Verdict verdict = Unscorable{model.policy.common_items ? "no item is covered by all the models"
                                                         : "it covers no item"};
  if (whole.covered > 0) {
    verdict = std::visit([&](const auto& items) { return judge(model, items, covered, whole); },
                         dataset.items);
  }
  if (const auto* values = std::get_if<std::vector<double>>(&verdict)) {
    whole.values = *values;
  } else {
    whole.values.assign(metrics_of(dataset.items).size(), NAN);
    outcome.why_none = std::get<Unscorable>(verdict).why;
  }
  return outcome;
}

}  // namespace

std::span<const std::string_view> metrics_of(const datasets::Items& items) {
  static const std::array<std::vector<std::string_view>, std::variant_size_v<datasets::Items>>
      kByKind = {{{"spearman", "pearson"},
                  {"accuracy"},
                  {"purity"},
                  {"3cosadd", "3cosmul"},
                  {"accuracy", "3cosadd"},
                  {"spearman", "spearman_cosine"}}};
  return kByKind[items.index()];
}

bool needs_search(const datasets::Items& items) {
  return std::holds_alternative<datasets::Analogies>(items) ||
         std::holds_alternative<datasets::PairQuestions>(items);
}

std::vector<Outcome> score(const ModelToScore& model, std::span<const datasets::Dataset> datasets,
                           std::span<const Covered> covered, AnalogySearch& search) {
  std::vector<Outcome> outcomes;
  std::vector<Triple> questions;
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    outcomes.push_back(outcome_of(model, datasets[i], covered[i]));
    if (const auto* items = std::get_if<datasets::Analogies>(&datasets[i].items)) {
      pose_questions(model, *items, covered[i], outcomes[i], questions);
    } else if (const auto* related = std::get_if<datasets::RatedRelations>(&datasets[i].items)) {
      score_relations(model, *related, covered[i], outcomes[i]);
    } else if (const auto* asked = std::get_if<datasets::PairQuestions>(&datasets[i].items)) {
      if (outcomes[i].why_none.empty()) pose_choices(model, *asked, covered[i], questions);
    }
  }
  const std::vector<ByMetric<Row>> found =
      search.answer(model.space, model.words.candidates(), questions);
  std::span rest = found;
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    Outcome& outcome = outcomes[i];
    if (!outcome.why_none.empty()) continue;
    if (const auto* asked = std::get_if<datasets::PairQuestions>(&datasets[i].items)) {
      mark_choices(model, *asked, covered[i], rest, outcome.whole);
    } else if (const auto* items = std::get_if<datasets::Analogies>(&datasets[i].items)) {
      for (std::size_t k = 0; k < outcome.answers.size(); ++k) outcome.answers[k].rows = rest[k];
      rest = rest.subspan(outcome.answers.size());
      mark_answers(model, *items, outcome);
    }
  }
  return outcomes;
}

}  // namespace rsa::eval
