#include "tasks/eval/run_eval.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <system_error>

#include "base/input_error.hpp"
#include "base/machine.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "devices/device_choice.hpp"
#include "formats/datasets/task_list.hpp"
#include "io/output_file.hpp"
#include "report/analysis/delimited_output.hpp"
#include "report/analysis/factor_csv.hpp"
#include "tasks/eval/output.hpp"
#include "tasks/study/input_checks.hpp"
#include "tasks/study/listed_models.hpp"

namespace rsa::eval {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRestarts = 100'000;

class Outputs {
 public:
  explicit Outputs(IfExists if_exists) : if_exists_(if_exists) {}

  void open(const fs::path& path, std::span<const fs::path> inputs) {
    refuse_input_as_output(path, inputs);
    const OutputFile file(path, if_exists_);
    for (const auto& [name, other] : files_) {
      if (other.target() != file.target()) continue;
      throw input_error(path, "two of the outputs would be this one file",
                        fmt::format("choose another {} or {}", option("answers"), option("out")));
    }
    files_.emplace(path, file);
  }

  fs::path folder_of(const fs::path& path) const {
    return path.empty() ? path : files_.at(path).folder();
  }

  void write(const fs::path& path, const std::function<void(std::ostream&)>& fill) {
    files_.at(path).write_stream(fill);
    written_.push_back(path.string());
  }

  const std::vector<std::string>& written() const { return written_; }

 private:
  IfExists if_exists_;
  std::map<fs::path, OutputFile> files_;
  std::vector<std::string> written_;
};

fs::path record_path(fs::path out) { return out += ".json"; }
fs::path effects_path(fs::path out) { return out.replace_extension(".factors.csv"); }

void check_options(const Options& options) {
  require_within("threads", options.threads.value_or(1), {1, kMostThreads});
  require_within("restarts", options.policy.restarts, {1, kMostRestarts});
  if (options.policy.common_items && options.policy.unknown == Unknown::wrong) {
    throw input_error(fmt::format("{} drops the items that {} would count", option("common_items"),
                                  option("unknown", "wrong")),
                      "give only one of them");
  }
  if (!options.factors.empty() && options.out.empty()) {
    throw input_error(
        fmt::format("the tests of {} are written beside the scores", option("factors")),
        "name a file for those with " + option("out"));
  }
}

// All that is read, or may be, and that an output named `out` must not replace.
std::vector<fs::path> input_files(const fs::path& out, const Options& options,
                                  std::span<const ListedModel> models,
                                  std::span<const datasets::Dataset> datasets) {
  std::vector<fs::path> files = model_files(models, out);
  for (const fs::path& list : lists_of(options)) files.push_back(list);
  files.insert(files.end(), {options.tasks, options.factors});
  for (const datasets::Dataset& dataset : datasets) {
    const fs::path& path = dataset.source.path;
    files.insert(files.end(), {path, dataset.source.answers.value_or("")});
    for (const char* twin : {".qst", ".ans", ".questions", ".answers"}) {
      files.push_back(fs::path(path).replace_extension(twin));
    }
    for (const fs::path& folder : {path, dataset.source.answers.value_or("")}) {
      std::error_code no_folder;
      for (fs::recursive_directory_iterator entry(folder, no_folder), end; entry != end;
           entry.increment(no_folder)) {
        files.push_back(entry->path());
      }
    }
  }
  return files;
}

Outputs open_outputs(const Options& options, std::span<const ListedModel> models,
                     std::span<const datasets::Dataset> datasets) {
  Outputs outputs(options.force ? IfExists::replace : IfExists::refuse);
  const std::vector<fs::path> read = input_files(options.out, options, models, datasets);
  if (!options.out.empty()) {
    outputs.open(options.out, read);
    outputs.open(record_path(options.out), read);
  }
  if (!options.factors.empty()) outputs.open(effects_path(options.out), read);
  if (options.answers.empty()) return outputs;
  if (std::ranges::none_of(datasets, [](const datasets::Dataset& dataset) {
        return std::holds_alternative<datasets::Analogies>(dataset.items);
      })) {
    throw input_error(
        options.tasks,
        "it lists no analogies with a word to find, so there is nothing for " + option("answers"),
        "leave out " + option("answers"));
  }
  outputs.open(options.answers, input_files(options.answers, options, models, datasets));
  return outputs;
}

std::vector<datasets::Dataset> read_datasets(const Options& options, Observer& observer) {
  std::vector<datasets::Source> sources;
  if (!options.tasks.empty()) sources = datasets::read_task_list(options.tasks, &observer);
  for (const datasets::Source& given : options.given_datasets) {
    if (std::ranges::count(sources, given.name, &datasets::Source::name) > 0) {
      throw input_error(given.path, "another dataset is also called " + in_quotes(given.name),
                        "name them apart in a task list, as task,path,name=NAME");
    }
    sources.push_back(given);
  }
  if (sources.empty()) throw input_error("no datasets were given", "give " + option("tasks"));
  std::vector<datasets::Dataset> read;
  read.reserve(sources.size());
  for (const auto& source : sources) read.push_back(datasets::read_dataset(source, &observer));
  return read;
}

}  // namespace

Findings run_eval(const Options& options, Observer& observer) {
  check_options(options);
  const DeviceChoice device = choose_device(options.device);
  device.warn_of_skipped(observer);
  const std::vector<ListedModel> models =
      all_models(lists_of(options), options.given_models, observer);
  if (models.empty()) throw input_error("no models were given", "give " + option("models"));
  std::vector<datasets::Dataset> datasets = read_datasets(options, observer);
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), &ListedModel::name);
  std::vector<Factor> factors;
  if (!options.factors.empty()) factors = read_factor_table(options.factors, names, &observer);
  Outputs outputs = open_outputs(options, models, datasets);

  const Resources resources = {
      .gpus = device.gpus,
      .threads = options.threads.value_or(available_cores()),
      .memory = options.memory.value_or(default_working_memory()),
      .reading = {options.accept_row_count, outputs.folder_of(options.out)}};
  const Origin origin = {options.program, options.command,
                         device.gpus.empty() ? "cpu" : comma_list(device.names)};
  observer.note(fmt::format("Scoring {} on {}, with {}{}", counted(models.size(), "model"),
                            counted(datasets.size(), "dataset"),
                            counted(resources.threads, "thread"),
                            device.gpus.empty() ? "" : " and " + origin.device));
  Evaluation evaluation =
      evaluate(models, std::move(datasets), options.policy, resources, observer);

  if (!options.out.empty()) {
    CsvTable scores;
    tabulate_scores(evaluation, scores);
    outputs.write(options.out, [&](std::ostream& file) { file << scores.text; });
    outputs.write(record_path(options.out),
                  [&](std::ostream& file) { write_record(evaluation, origin, file); });
  }
  if (!options.answers.empty()) {
    outputs.write(options.answers, [&](std::ostream& file) { write_answers(evaluation, file); });
  }
  std::optional<FactorAnalysis> analysis;
  const fs::path effects = effects_path(options.out);
  if (!options.factors.empty()) {
    analysis = analyse_factors(names, factors, evaluation.main_scores());
    outputs.write(effects, [&](std::ostream& file) { file << factors_csv(*analysis); });
  } else if (std::error_code unknown; !options.out.empty() && fs::exists(effects, unknown)) {
    observer.warning(effects.string() + " is from an earlier run, not from these scores");
  }
  return {std::move(evaluation), std::move(analysis), outputs.written()};
}

}  // namespace rsa::eval
