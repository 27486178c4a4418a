#include "bridge/tasks.hpp"

#include <algorithm>
#include <map>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "bridge/counts.hpp"
#include "bridge/extrinsic.hpp"
#include "bridge/figures.hpp"
#include "bridge/frame.hpp"
#include "bridge/keywords.hpp"
#include "bridge/models.hpp"
#include "bridge/results.hpp"
#include "bridge/texts.hpp"
#include "bridge/training.hpp"
#include "cli/eval_options.hpp"
#include "cli/factor_options.hpp"
#include "cli/report_options.hpp"
#include "cli/study_settings.hpp"
#include "cli/version.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "formats/datasets/task_list.hpp"
#include "report/analysis/factor_json.hpp"
#include "report/analysis/model_groups.hpp"
#include "report/analysis/summary_json.hpp"
#include "report/analysis/target_tables.hpp"
#include "tasks/eval/output.hpp"
#include "tasks/load.hpp"
#include "tasks/report.hpp"
#include "tasks/study/given_study.hpp"
#include "tasks/study/stored_result.hpp"
#include "tasks/summary.hpp"

namespace rsa::python {
namespace {

cli::StudySettings settings_in(const Call& call) {
  cli::StudySettings settings;
  set_keywords(call.request["options"], settings.table());
  settings.options.command =
      call_text(call.request["task"].get<std::string>(), call.request["options"]);
  return settings;
}

Message compare_task(const Call& call) {
  const GivenModels models(call.request["models"]);
  return describe_result(
      {compare_by_position(settings_in(call).options, models.listed(), call.observer), {}},
      call.arrays);
}

Message study_task(const Call& call) {
  cli::StudySettings settings = settings_in(call);
  StudyOptions& options = settings.options;
  const GivenModels models(call.request["models"]);
  if (!models.listed().empty() && !call.request["options"].contains("models")) {
    options.models.clear();  // The configuration's.
    options.more_lists.clear();
  } else if (options.models.empty()) {
    throw input_error("no models were given", "give a dict of them, or the path of a list");
  }
  if (!options.out.empty()) {
    settings.name_output();
  } else if (options.shard || settings.is_slurm_task) {
    throw input_error("a shard must be stored to be joined", "give " + option("out"));
  }
  if (settings.dry_run) {
    check_study(options, models.listed(), call.observer);
    return {};
  }
  StoredResult stored = {run_study(options, models.listed(), call.observer), {}};
  if (options.shard) stored = read_result_or_shard(options.out);  // For its samples' numbers.
  return describe_result(stored, call.arrays);
}

Message open_result_task(const Call& call) {
  return describe_result({result_in(call.request["result"]), {}}, call.arrays);
}

Message merge_task(const Call& call) {
  std::vector<std::filesystem::path> files;
  for (const Message& path : call.request["paths"]) files.emplace_back(text_in(path));
  return describe_result({merge_shards(files, call.observer), {}}, call.arrays);
}

Message load_task(const Call& call) {
  ReadOptions reading;
  reading.accept_row_count = call.request["accept_row_count"];
  return describe_loaded(load_model(source_in(call.request["model"]), reading, call.observer),
                         call.arrays);
}

std::vector<ModelPair> pairs_in(const Message& given, const Result& result) {
  if (given.is_binary()) return read_pair_file(text_in(given), result.models);
  const auto place_of = [&](const Message& name) -> std::size_t {
    const auto found = std::ranges::find(result.models, text_in(name));
    if (found != result.models.end()) return found - result.models.begin();
    throw input_error("the result has no model " + in_quotes(text_in(name)),
                      "its models are " + comma_list(result.models));
  };
  std::vector<ModelPair> pairs;
  for (const Message& pair : given) pairs.push_back({place_of(pair[0]), place_of(pair[1])});
  return pairs;
}

void keep_pairs(std::vector<MeasureAnalysis>& analyses, std::span<const ModelPair> pairs) {
  const auto is_left_out = [&](const ModelPair& held) {
    return std::ranges::none_of(pairs, [&](const ModelPair& asked) {
      return std::minmax(asked.a, asked.b) == std::minmax(held.a, held.b);
    });
  };
  for (MeasureAnalysis& analysis : analyses) {
    for (Agreement& bucket : analysis.buckets) std::erase_if(bucket.pairs, is_left_out);
  }
}

Message summary_task(const Call& call) {
  std::vector<std::string> measures;
  std::optional<std::size_t> top;
  bool words = false;
  bool groups = false;
  bool target = false;
  bool differences = false;
  bool json = false;
  const std::vector<cli::Option> options = {
      {"--measure", "", cli::into(measures), ""}, {"--top", "", cli::into(top), ""},
      {"--words", "", cli::into(words), ""},      {"--groups", "", cli::into(groups), ""},
      {"--target", "", cli::into(target), ""},    {"--differences", "", cli::into(differences), ""},
      {"--json", "", cli::into(json), ""}};
  set_keywords(call.request["options"], options);
  const Result result = result_in(call.request["result"]);
  const std::vector<ModelPair> pairs = pairs_in(call.request["pairs"], result);
  check_summary(measures, words, top);
  if (groups) check_group_summary(result, words || !pairs.empty());
  std::vector<TargetAnalysis> scores;
  if (target || differences) {
    scores = summarise_target(result, measures,
                              (target && differences) || groups || words || !pairs.empty());
  }
  Frame frame;
  if (words) {
    const std::vector<BucketWords> buckets = summarise_words(result, pairs);
    if (json) return words_json(result, buckets, top);
    tabulate_words(result, buckets, top, frame);
    return frame.finish(call.arrays);
  }
  std::vector<MeasureAnalysis> chosen = summarise_measures(result, measures).chosen;
  for (const std::string& sentence : cautions(result, chosen)) call.observer.warning(sentence);
  if (json && !pairs.empty()) throw input_error("json goes over all pairs", "leave out pairs");
  if (json) return summary_json(result, chosen);
  if (!pairs.empty()) keep_pairs(chosen, pairs);
  if (scores.empty()) {
    (groups ? tabulate_groups : tabulate_pairs)(result, chosen, frame);
  } else {
    (target ? tabulate_target : tabulate_differences)(result, scores, frame);
  }
  return frame.finish(call.arrays);
}

Message report_task(const Call& call) {
  ReportOptions asked;
  set_keywords(call.request["options"], cli::report_options(asked));
  const Message& result = call.request["result"];
  if (result.contains("path")) asked.result = text_in(result["path"]);
  report_result(result_in(result), asked, call.observer);
  return (asked.out / report::kPageName).string();
}

Message factors_task(const Call& call) {
  FactorOptions options;
  set_keywords(call.request["options"], cli::factor_options(options));
  for (const Message& path : call.request["scores"]) options.scores.emplace_back(text_in(path));
  return factors_json(run_factors(options, call.observer));
}

Message figure_task(const Call& call) {
  return figure_data(result_in(call.request["result"]), call);
}

Message evaluate_task(const Call& call) {
  eval::Options options;
  options.out.clear();
  bool quiet = false;
  set_keywords(call.request["options"], cli::eval_options(options, quiet));
  options.program = cli::version_line();
  options.command = call_text("evaluate", call.request["options"]);
  const GivenModels models(call.request["models"]);
  options.given_models = models.listed();
  for (const Message& dataset : call.request["datasets"]) {
    options.given_datasets.push_back(
        datasets::dataset_source(text_in(dataset[0]), text_in(dataset[1])));
  }
  Frame frame;
  eval::tabulate_scores(eval::run_eval(options, call.observer).evaluation, frame);
  return frame.finish(call.arrays);
}

Message release_memory_task(const Call& /*call*/) {
  gpu::free_kept_memory();
  return {};
}

}  // namespace

Message run_task(const Call& call) {
  static const std::map<std::string, Message (*)(const Call&)> tasks = {
      {"compare", compare_task},
      {"study", study_task},
      {"open_result", open_result_task},
      {"merge", merge_task},
      {"load", load_task},
      {"count", count_task},
      {"read_tokens", read_tokens_task},
      {"summary", summary_task},
      {"report", report_task},
      {"figure", figure_task},
      {"factors", factors_task},
      {"evaluate", evaluate_task},
      {"read_words", read_words_task},
      {"result_words", result_words_task},
      {"read_items", read_items_task},
      {"check_corpus", check_corpus_task},
      {"draw_contexts", draw_contexts_task},
      {"read_task_text", read_task_text_task},
      {"read_task_table", read_task_table_task},
      {"find_task_path", find_task_path_task},
      {"open_probes", open_probes_task},
      {"probe_rows", probe_rows_task},
      {"write_probes", write_probes_task},
      {"survey_corpus", survey_corpus_task},
      {"release_memory", release_memory_task}};
  return tasks.at(call.request["task"])(call);
}

}  // namespace rsa::python
