#include "bridge/extrinsic.hpp"

#include <algorithm>
#include <optional>
#include <ostream>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/utf8.hpp"
#include "base/word_table.hpp"
#include "bridge/models.hpp"
#include "compare/cell_rule.hpp"
#include "formats/tables/model_line.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/table.hpp"
#include "report/analysis/delimited_output.hpp"
#include "tasks/eval/known_words.hpp"
#include "tasks/study/each_model.hpp"
#include "tasks/study/input_checks.hpp"
#include "tasks/study/listed_models.hpp"

namespace rsa::python {
namespace {

FileKind task_file_kind(const Message& request) {
  return {request["kind"].get_ref<const std::string&>(),
          request["layout"].get_ref<const std::string&>(), std::size_t{2} << 30, 16 << 20};
}

// Text has commas and blanks of its own, so these count for most where they set a label apart.
double fit_of_example(const Record& record, char separator) {
  if (record.fields.size() < 2 || record.text.starts_with('#')) return 0;
  if (separator != kBlanks) {
    const auto is_word = [](std::string_view cell) {
      return !cell.empty() && cell.find_first_of(" \t") == std::string_view::npos;
    };
    return separator == '\t' || std::ranges::any_of(record.fields, is_word) ? 1 : 0.3;
  }
  return is_number(record.fields[0]) || record.text.starts_with("__label__") ? 0.9 : 0.1;
}

std::vector<std::filesystem::path> paths_in(const Message& given) {
  std::vector<std::filesystem::path> paths;
  for (const Message& path : given) paths.emplace_back(text_in(path));
  return paths;
}

/// The models of a run, indexed once, and its output.
class Probes {
 public:
  Probes(const Message& request, Observer& observer)
      : described_(request["models"]),
        given_(described_),
        listed_(all_models(paths_in(request["lists"]), given_.listed(), observer)),
        keep_case_(request["keep_case"]),
        opened_(listed_.size()) {
    if (listed_.empty()) throw input_error("no models were given", "give " + option("models"));
    if (!request["out"].is_null()) open_outputs(request);
    for (const Message& words : request["words"]) {
      std::vector<WordId>& keys = keys_of_datasets_.emplace_back();
      for (const Message& word : words) keys.push_back(keys_.add(key_of(text_in(word))));
    }
    const ReadOptions reading = {request["accept_row_count"], scores_ ? scores_->folder() : ""};
    with_threads(request["threads"], [&] { open_models(reading, observer); });
  }

  Message describe_models() const {
    Message models;
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      models.push_back({{"name", listed_[i].name},
                        {"path", printable(listed_[i].source.path.string())},
                        {"fingerprint", opened_[i].model->fingerprint()},
                        {"has_vectors", !is_given(listed_[i].source.geometry)}});
    }
    return models;
  }

  /// The rows of the dataset's words that the model has, and under "known" which those are.
  Message rows(std::size_t model, std::size_t dataset, const Call& call) const {
    std::vector<std::int8_t> known;
    std::vector<Row> rows;
    for (const WordId key : keys_of_datasets_.at(dataset)) {
      const Row row = opened_.at(model).row_of_key[key];
      known.push_back(row == kNoRow ? 0 : 1);
      if (row != kNoRow) rows.push_back(row);
    }
    Message found;
    with_threads(1,
                 [&] { found = describe_loaded(read(model, rows, call.observer), call.arrays); });
    found["known"] = call.arrays.hold(std::move(known));
    return found;
  }

  void write(const std::string& scores, const std::string& record) const {
    scores_.value().write_stream([&](std::ostream& file) { file << scores; });
    record_.value().write_stream([&](std::ostream& file) { file << record; });
  }

 private:
  struct Opened {
    std::unique_ptr<Model> model;
    std::vector<Row> row_of_key;
    std::vector<Row> wanted;
  };

  std::string key_of(std::string_view word) const {
    return keep_case_ ? composed(word) : composed(eval::uppercase(word));
  }

  LoadedModel read(std::size_t model, std::span<const Row> rows, Observer& observer) const {
    return load_rows(*opened_[model].model, rows, listed_[model].source.geometry, observer);
  }

  void open_outputs(const Message& request) {
    const std::string out = text_in(request["out"]);
    std::vector<std::filesystem::path> inputs = model_files(listed_, out);
    for (const Message& file : request["inputs"]) inputs.emplace_back(text_in(file));
    const IfExists if_exists = request["force"] ? IfExists::replace : IfExists::refuse;
    refuse_input_as_output(out, inputs);
    refuse_input_as_output(out + ".json", inputs);
    scores_.emplace(out, if_exists);
    record_.emplace(out + ".json", if_exists);
  }

  void index(const ListedModel& listed, const ReadOptions& reading, Opened& opened) const {
    opened.model = open_listed(listed, reading);
    opened.row_of_key.assign(keys_.size(), kNoRow);
    if (is_given(listed.source.geometry)) return;
    for (Row row = 0; row < opened.model->rows(); ++row) {
      const WordId key = keys_.find(key_of(opened.model->word(row)));
      if (key == kNoWord || opened.row_of_key[key] != kNoRow) continue;
      opened.row_of_key[key] = row;
      opened.wanted.push_back(row);
    }
  }

  void open_models(const ReadOptions& reading, Observer& observer) {
    for_each_model("indexing models", listed_.size(), Faults::first, observer,
                   [&](std::size_t i) { index(listed_[i], reading, opened_[i]); });
    std::uint64_t scratch = 0;
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      const Model& model = *opened_[i].model;
      const std::string name = listed_[i].name + ": ";
      for (const std::string& note : model.notes()) observer.note(name + note);
      for (const std::string& warning : model.warnings()) observer.warning(name + warning);
      scratch += model.scratch_bytes(opened_[i].wanted.size());
    }
    require_disk_space(reading.scratch_folder, scratch);
    for_each_model("checking models", listed_.size(), Faults::first, observer,
                   [&](std::size_t i) { select_and_check(i); });
  }

  // A malformed number shows only when its row is read, which might be hours into the run.
  void select_and_check(std::size_t model) const {
    constexpr std::size_t kAtOnce = 1024;
    opened_[model].model->select(opened_[model].wanted);
    Observer silent;
    for (std::span rest(opened_[model].wanted); !rest.empty();) {
      const auto some = rest.first(std::min(kAtOnce, rest.size()));
      read(model, some, silent);
      rest = rest.subspan(some.size());
    }
  }

  Message described_;  // A copy, since the request is gone when the first job ends.
  GivenModels given_;
  std::vector<ListedModel> listed_;
  bool keep_case_;
  std::vector<Opened> opened_;
  WordTable keys_;
  std::vector<std::vector<WordId>> keys_of_datasets_;
  std::optional<OutputFile> scores_;
  std::optional<OutputFile> record_;
};

/// An array of one address, which owns what lies there.
struct ProbesHandle {
  std::unique_ptr<Probes> probes;
  std::intptr_t address = reinterpret_cast<std::intptr_t>(probes.get());

  const std::intptr_t* data() const { return &address; }
};

const Probes& probes_in(const Call& call) {
  return *static_cast<const Probes*>(address_in(call.request["handle"]));
}

}  // namespace

Message read_task_text_task(const Call& call) {
  TextFile file = read_text_file(text_in(call.request["path"]), task_file_kind(call.request));
  return {{"text", std::move(file.text)}, {"notes", file.notes}};
}

Message read_task_table_task(const Call& call) {
  const Table table(text_in(call.request["path"]), task_file_kind(call.request), fit_of_example);
  Message rows = Message::array();
  table.for_each_row([&](const TableRow& row) {
    rows.push_back(Message::array({row.line, std::span(row.fields).first(row.width())}));
  });
  return {{"rows", std::move(rows)}, {"separator", std::string(1, table.separator())}};
}

Message find_task_path_task(const Call& call) {
  const auto found = find_path(text_in(call.request["path"]), text_in(call.request["folder"]));
  return found ? found->string() : "";
}

Message open_probes_task(const Call& call) {
  ProbesHandle handle = {std::make_unique<Probes>(call.request, call.observer)};
  const Message models = handle.probes->describe_models();
  return {{"models", models}, {"handle", call.arrays.hold(std::move(handle), {1})}};
}

Message probe_rows_task(const Call& call) {
  return probes_in(call).rows(call.request["model"], call.request["dataset"], call);
}

Message write_probes_task(const Call& call) {
  CsvTable table;
  table.header(call.request["columns"].get<std::vector<std::string_view>>());
  for (const Message& row : call.request["rows"]) {
    std::vector<TidyTable::Cell> cells;
    for (const Message& cell : row) {
      if (cell.is_string()) {
        cells.emplace_back(cell.get<std::string_view>());
      } else {
        cells.emplace_back(cell.get<double>());
      }
    }
    table.row(cells);
  }
  probes_in(call).write(table.text, call.request["record"]);
  return {};
}

}  // namespace rsa::python
