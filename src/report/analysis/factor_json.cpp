#include "report/analysis/factor_json.hpp"

#include <nlohmann/json.hpp>

namespace rsa {
namespace {

using Json = nlohmann::ordered_json;

Json kruskal_wallis_json(const Factor& factor, const KruskalWallisTest& test) {
  Json pairs = Json::array();
  for (const auto& [a, b, z, p, p_bonferroni] : test.pairs) {
    pairs.push_back({{"a", factor.levels[a]},
                     {"b", factor.levels[b]},
                     {"z", z},
                     {"p", p},
                     {"p_bonferroni", p_bonferroni}});
  }
  return {{"n", test.count}, {"df", test.freedom}, {"H", test.h}, {"p", test.p}, {"dunn", pairs}};
}

Json effects_json(const FactorAnalysis& analysis) {
  Json json;
  for (const auto& [factor, levels, pooled, by_model] : analysis.effects) {
    Json& own = json[factor.name];
    for (std::size_t i = 0; i < levels.size(); ++i) {
      own["levels"][factor.levels[i]] = {
          {"models", levels[i].models}, {"n", levels[i].ranks}, {"mean_rank", levels[i].mean_rank}};
    }
    own["pooled"] = kruskal_wallis_json(factor, pooled);
    own["by_model"] = kruskal_wallis_json(factor, by_model);
  }
  return json;
}

// Adds to `json`, which says how the node came about.
Json node_json(Json json, const RegressionTree& tree, const TreeNode& node) {
  json.update({{"mean_rank", node.mean}, {"n", node.count}});
  if (node.children.empty()) return json;
  json.update({{"factor", node.factor}, {"gain", tree.gain(node)}});
  for (const TreeNode& child : node.children)
    json["children"].push_back(node_json({{"levels", child.levels}}, tree, child));
  return json;
}

Json tree_json(const RegressionTree& tree) { return node_json({{"r2", tree.r2}}, tree, tree.root); }

}  // namespace

std::string factors_json(const FactorStudy& study) {
  const FactorAnalysis& all = study.overall;
  Json json;
  for (std::size_t model = 0; model < all.models.size(); ++model)
    json["mean_ranks"][all.models[model]] = all.mean_ranks[model];
  for (const auto& [scores, ranks] : all.datasets) {
    Json& own =
        json["datasets"][scores.dataset] = {{"task", scores.task}, {"metric", scores.metric}};
    for (std::size_t model = 0; model < ranks.size(); ++model)
      own["ranks"][all.models[model]] = ranks[model];
  }
  json["left_out"] = all.left_out;
  json["factors"] = effects_json(all);
  json["tasks"] = Json::object();
  for (const auto& [task, analysis] : study.tasks) json["tasks"][task] = effects_json(analysis);
  json["correlations"] = Json::array();
  for (const auto& [a, b, correlation] : all.correlations) {
    json["correlations"].push_back({{"a", all.datasets[a].scores.dataset},
                                    {"b", all.datasets[b].scores.dataset},
                                    {"n", correlation.count},
                                    {"rho", correlation.rho},
                                    {"p", correlation.p}});
  }
  json["tree"] = tree_json(study.tree);
  json["tree_with_tasks"] = study.tree_with_tasks ? tree_json(*study.tree_with_tasks) : Json();
  return json.dump(2) + '\n';
}

}  // namespace rsa
