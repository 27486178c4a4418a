#include "report/analysis/summary_json.hpp"

#include <nlohmann/json.hpp>

#include "report/analysis/coverage.hpp"
#include "report/analysis/model_groups.hpp"
#include "report/analysis/target.hpp"

namespace rsa {
namespace {

using Json = nlohmann::ordered_json;  // It writes NaN as null.

Json bucket_json(const Result& result, const Agreement& bucket) {
  const auto pair_json = [&](const PairAgreement& pair) -> Json {
    Json json = {{"model_a", result.models[pair.a]},
                 {"model_b", result.models[pair.b]},
                 {"mean", pair.mean}};
    if (pair.se) json["se"] = *pair.se;
    return json;
  };
  const std::vector<PairAgreement> ranked = bucket.ranked();
  Json json = {{"mean", bucket.over_pairs.mean},
               {"median", bucket.over_pairs.median},
               {"sd", bucket.over_pairs.sd},
               {"pairs", bucket.over_pairs.count},
               {"samples", bucket.bucket->samples.count()},
               {"nan_cells", bucket.undefined},
               {"closest", ranked.empty() ? Json() : pair_json(ranked.front())},
               {"furthest", ranked.empty() ? Json() : pair_json(ranked.back())}};
  if (bucket.mantel) {
    json["mantel"] = {{"tests", bucket.mantel->tests},
                      {"significant", bucket.mantel->significant},
                      {"median_p", bucket.mantel->median_p},
                      {"largest_p", bucket.mantel->largest_p}};
  }
  if (bucket.bound) json["bound"] = *bucket.bound;
  for (std::size_t i = 0; i < result.method.partial.size(); ++i) {
    if (!result.method.partial[i]) continue;
    json["coverage"][result.models[i]] = coverage_of(result, *bucket.bucket, i);
  }
  return json;
}

Json groups_json(const Result& result, const Agreement& bucket) {
  Json json = Json::array();
  for (const GroupAgreement& two : group_agreements(result, bucket)) {
    json.push_back({{"a", two.a},
                    {"b", two.b},
                    {"mean", two.mean},
                    {"median", two.median},
                    {"sd", two.sd},
                    {"pairs", two.count}});
  }
  return json;
}

Json target_json(const Result& result, const TargetAnalysis& bucket) {
  Json json = {{"ceiling", {bucket.ceiling.low, bucket.ceiling.high}},
               {"df", bucket.freedom},
               {"models", Json::object()},
               {"pairs", Json::array()}};
  for (const TargetScore& score : bucket.models) {
    json["models"][result.models[score.model]] = {
        {"mean", score.mean},     {"se", score.se},
        {"df", score.freedom},    {"ci", {score.interval.low, score.interval.high}},
        {"p_zero", score.p_zero}, {"p_ceiling", score.p_ceiling}};
  }
  for (const TargetDifference& pair : bucket.pairs) {
    json["pairs"].push_back({{"a", result.models[pair.a]},
                             {"b", result.models[pair.b]},
                             {"difference", pair.difference},
                             {"se", pair.se},
                             {"p", pair.p},
                             {"p_fdr", pair.p_fdr}});
  }
  return json;
}

Json method_json(const Result& result) {
  const Method& method = result.method;
  Json json = {{"geometries", Json::object()}};
  for (std::size_t i = 0; i < method.geometries.size(); ++i) {
    json["geometries"][result.models[i]] = method.geometries[i];
  }
  for (std::size_t i = 0; i < result.groups.size(); ++i) {
    if (!result.groups[i].empty()) json["groups"][result.models[i]] = result.groups[i];
  }
  for (std::size_t i = 0; i < method.centers.size(); ++i) {
    json["centers"][result.models[i]] = method.centers[i];
  }
  for (std::size_t i = 0; i < method.skipped.size(); ++i) {
    if (!method.skipped[i].empty()) json["skipped"][result.models[i]] = method.skipped[i];
  }
  if (method.neighbours > 0) json["neighbours"] = method.neighbours;
  if (method.permutations > 0) json["permutations"] = method.permutations;
  if (!method.control.empty()) json["control"] = method.control;
  if (method.bootstrap > 0) json["bootstrap"] = method.bootstrap;
  if (!method.target.empty()) json["target"] = method.target;
  for (const std::size_t model : method.target_models)
    json["target_models"].push_back(result.models[model]);
  return json;
}

}  // namespace

std::string summary_json(const Result& result, std::span<const MeasureAnalysis> analyses) {
  Json json = {{"buckets", Json::object()},
               {"comparisons", Json::array()},
               {"method", method_json(result)},
               {"groups", Json::object()}};
  for (const auto& [measure, title, buckets, comparisons] : analyses) {
    const std::string name(measure.name);
    for (const Agreement& bucket : buckets) {
      json["buckets"][bucket.name()][name] = bucket_json(result, bucket);
      if (!result.groups.empty()) json["groups"][bucket.name()][name] = groups_json(result, bucket);
    }
    for (const auto& [a, b, difference, test, p_holm] : comparisons) {
      json["comparisons"].push_back({{"a", a},
                                     {"b", b},
                                     {"measure", name},
                                     {"mean_difference", difference},
                                     {"pairs", test.count},
                                     {"V", test.v},
                                     {"p", test.p},
                                     {"p_holm", p_holm},
                                     {"exact", test.exact}});
    }
  }
  for (const TargetAnalysis& bucket : analyse_target(result)) {
    json["target"][bucket.name()] = target_json(result, bucket);
  }
  return json.dump(2) + "\n";
}

std::string words_json(const Result& result, std::span<const BucketWords> buckets,
                       std::optional<std::size_t> each) {
  Json json = {{"buckets", Json::object()}};
  for (const BucketWords& bucket : buckets) {
    Json& words = json["buckets"][bucket.bucket->samples.bucket] = Json::array();
    for (const std::size_t place : bucket.ends(each)) {
      const WordAgreement& word = bucket.words[place];
      const WordFacts& facts = result.word_facts[word.word];
      words.push_back({{"word", result.words[word.word]},
                       {"mean", word.mean},
                       {"sd", word.sd},
                       {"pairs", word.pairs},
                       {"samples", word.samples},
                       {"count", facts.count ? Json(*facts.count) : Json()},
                       {"frequency_rank", facts.rank ? Json(*facts.rank) : Json()},
                       {"pos", facts.pos.empty() ? Json() : Json(facts.pos)}});
    }
  }
  return json.dump(2) + "\n";
}

}  // namespace rsa
