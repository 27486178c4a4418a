#include "formats/tables/model_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <system_error>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "formats/models/centring.hpp"
#include "formats/models/key_pattern.hpp"
#include "formats/tables/model_line.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

constexpr FileKind kListFile{
    "model list",
    "a model list is a text file with one model a line, as path or name,path;\n"
    "if this is a model, write its path in such a list",
    1 << 20, 16 << 10};

bool is_yes_or_no(std::string_view cell) {
  return is_one_of(lowercase(cell), "yes no true false 0 1");
}

}  // namespace

// A value on a line of a list, or else one that a caller gave.
struct ListValue {
  const std::string& text;
  const Table* table;
  std::size_t line;
  const fs::path& folder;

  InputError error(const std::string& cause, std::string_view remedy) const {
    return table != nullptr ? table->error(line, cause, remedy) : input_error(cause, remedy);
  }

  fs::path existing(std::string_view what) const {
    if (auto found = find_path(text, folder)) return *found;
    if (text.empty()) throw error("the path is missing", kListFile.layout);
    if (table == nullptr)
      throw error(fmt::format("cannot find the {} {}", what, in_quotes(text)), "");
    const bool is_relative = !text.starts_with('/') && !text.starts_with('~');
    throw error(
        fmt::format("cannot find the {} '{}'", what, printable(text)),
        fmt::format(
            "check the path{}\nwrite a model as path or name,path, and start a title or comment "
            "with #",
            is_relative ? ", which starts at the list's folder or at the working folder" : ""));
  }

  Geometry geometry() const {
    if (const auto named = geometry_named(text)) return *named;
    throw error(fmt::format("unknown geometry {}", in_quotes(text)), geometry_choices(text));
  }

  std::string key_pattern() const {
    try {
      const models::KeyPattern checked(text);
    } catch (const InputError& fault) {
      throw error(fault.what(), "");
    }
    return text;
  }

  bool zeros_are_missing() const {
    if (lowercase(text) == "missing") return true;
    throw error(fmt::format("zeros= cannot be {}", in_quotes(text)),
                "write zeros=missing, or remove the field to keep zero rows as vectors");
  }

  bool is_partial() const {
    if (is_yes_or_no(text)) return is_one_of(lowercase(text), "yes true 1");
    throw error(fmt::format("partial= cannot be {}", in_quotes(text)),
                "write partial=yes for a model that may lack words of the samples");
  }

  Center center() const {
    if (const auto named = center_named(text)) return *named;
    throw error(fmt::format("center= cannot be {}", in_quotes(text)),
                "write center=mean, or center=zscore to even out the dimensions' spread too");
  }
};

namespace {

constexpr std::array kListFields{
    ListField{
        "vocab", "FILE", "The words of a matrix that comes without them, one a line",
        [](ModelSource& to, const ListValue& value) { to.vocab = value.existing("vocabulary"); },
        "vocabulary vocabfile vocabpath"},
    ListField{"tensor", "NAME",
              "Which matrix of a file; a pattern such as layer* makes a model of each",
              [](ModelSource& to, const ListValue& value) { to.tensor = value.text; }},
    ListField{"member", "NAME", "Which file to read, in an archive or a folder",
              [](ModelSource& to, const ListValue& value) { to.member = value.text; }},
    ListField{"geometry", "NAME", "How the model compares two words; by default, cosine",
              [](ModelSource& to, const ListValue& value) { to.geometry = value.geometry(); }},
    ListField{"columns", "FIRST:LAST", "The vector's columns in a table, by name or from 1",
              [](ModelSource& to, const ListValue& value) { to.columns = value.text; }, "",
              [](std::string_view cell) { return cell.find(':') != std::string_view::npos; }},
    ListField{"key", "PATTERN", "The keys to keep, in which {} is the word and * anything: {}_NOUN",
              [](ModelSource& to, const ListValue& value) { to.key = value.key_pattern(); }, "",
              models::KeyPattern::resembles},
    ListField{"zeros", "missing", "A zero row is a word that the model lacks",
              [](ModelSource& to, const ListValue& value) {
                to.zeros_are_missing = value.zeros_are_missing();
              },
              "", [](std::string_view cell) { return lowercase(cell) == "missing"; }},
    ListField{"center", "mean|zscore", "Centre or standardise each dimension, over all its words",
              [](ModelSource& to, const ListValue& value) { to.center = value.center(); }, "centre",
              [](std::string_view cell) { return center_named(cell).has_value(); }},
    ListField{"group", "NAME", "For the means within and between groups of models",
              [](ModelSource& to, const ListValue& value) { to.group = printable(value.text); }},
    ListField{"skip", "BUCKET,...", "Buckets in which the model gets no values",
              [](ModelSource& to, const ListValue& value) { to.skipped.push_back(value.text); }, "",
              [](std::string_view cell) { return !is_yes_or_no(cell); }, true},
    ListField{"partial", "yes", "The model may lack words: it leaves the samples as they are",
              [](ModelSource& to, const ListValue& value) { to.is_partial = value.is_partial(); },
              "", is_yes_or_no},
};

const ListField* find_field(std::string_view name) {
  const auto* found = std::ranges::find(kListFields, name, &ListField::name);
  return found == kListFields.end() ? nullptr : found;
}

bool is_value_of(std::string_view name, std::string_view cell) {
  const ListField* field = find_field(name);
  return field != nullptr && (field->claims == nullptr || field->claims(cell));
}

// "a=, b= and c="
std::string field_names() {
  std::string names;
  for (const ListField& field : kListFields) {
    if (!names.empty()) names += &field == &kListFields.back() ? " and " : ", ";
    names += fmt::format("{}=", field.name);
  }
  return names;
}

// "name", "path", "model", a field, or "" for a column that is none of them.
std::string column_role(std::string_view cell) {
  std::string key = header_key(cell);
  if (is_one_of(key, "path file filename filepath modelpath modelfile location")) return "path";
  if (is_one_of(key, "name modelname label")) return "name";
  for (const ListField& field : kListFields) {
    if (key == field.name || is_one_of(key, field.other_headers)) return std::string(field.name);
  }
  return key == "model" ? key : "";
}

// A column "model" holds the paths, unless another does.
std::vector<std::string> column_roles(const Record& header) {
  std::vector<std::string> roles;
  roles.reserve(header.fields.size());
  for (const std::string_view cell : header.fields) roles.push_back(column_role(cell));
  const auto free_role = [&]() -> std::string {
    for (const char* role : {"path", "name"}) {
      if (std::ranges::count(roles, role) == 0) return role;
    }
    return "";
  };
  std::ranges::replace(roles, std::string("model"), free_role());
  return roles;
}

// How many columns the row names, or 0 if it is no header. Other rows are split one by one.
double header_fit(const Record& record, char separator) {
  const std::vector<std::string> roles = column_roles(record);
  const auto unknown = static_cast<std::size_t>(std::ranges::count(roles, ""));
  const bool is_prose =
      record.text.starts_with("# ") || (separator == kBlanks && 2 * unknown >= roles.size());
  return std::ranges::count(roles, "path") == 0 || is_prose
             ? 0
             : static_cast<double>(roles.size() - unknown);
}

std::string stem_of(fs::path file) {
  const auto extension = [&] { return lowercase(file.extension().string()); };
  bool packed = false;
  while (is_one_of(extension(), ".gz .bz2 .xz .zst .zip .tar .tgz")) {
    file = file.stem();
    packed = true;
  }
  // The last part of wiki.en.zip or of glove.6B.50d is no extension.
  const bool has_extension = packed
                                 ? is_one_of(extension(), ".txt .vec .bin .csv .tsv .npy .w2v .emb")
                                 : extension().find_first_of("0123456789") != 1;
  return (has_extension ? file.stem() : file.filename()).string();
}

std::string default_name(const ModelSource& source) {
  if (!source.member.empty()) return stem_of(source.member);
  std::error_code ignored;
  if (!fs::is_directory(source.path, ignored)) return stem_of(source.path);
  return (fs::absolute(source.path, ignored) / "")
      .lexically_normal()
      .parent_path()
      .filename()
      .string();
}

// True for word2vec's "count dim" and for a word with its vector.
bool looks_like_vectors(std::string_view line) {
  Record record;
  for (const char separator : {kBlanks, ','}) {
    split_record(line, {separator, Quoting::none}, record);
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(record.fields, is_number));
    if (numbers >= 2 && numbers + 1 >= record.fields.size()) return true;
  }
  return false;
}

class ListReader {
 public:
  explicit ListReader(const fs::path& file)
      : table_(file, kListFile, header_fit), folder_(file.parent_path()) {}

  std::vector<ListedModel> read(Observer* observer) {
    table_.report(observer);
    find_header();
    std::vector<ListedModel> models;
    std::map<std::string, std::size_t> line_by_name;
    table_.for_each_row([&](const TableRow& row) {
      if (row.line <= header_line_ || is_comment(row)) return;
      const ListedModel& model = models.emplace_back(resolve(row.line, reading_of(row)));
      const auto [earlier, is_new] = line_by_name.emplace(model.name, row.line);
      if (!is_new) {
        throw table_.error(row.line,
                           fmt::format("the name {} is already used on line {}",
                                       in_quotes(model.name), earlier->second),
                           "give each model a name of its own, as name,path");
      }
    });
    if (models.empty()) throw table_.error(0, "the list names no model", kListFile.layout);
    if (observer != nullptr) report_ignored(*observer);
    return models;
  }

 private:
  static bool is_comment(const TableRow& row) {
    return trimmed(row.text).starts_with('#') || row.text.starts_with("\"# ");
  }

  void report_ignored(Observer& observer) const {
    for (const auto& [name, cell] : ignored_) {
      observer.note(
          fmt::format("The list's column '{0}' is ignored where it is no {0}={1}, as in {2}", name,
                      find_field(name)->value, in_quotes(cell)));
    }
  }

  std::vector<ModelLine> existing_readings(std::string_view text) const {
    std::vector<ModelLine> found = readings_of(text);
    std::erase_if(found, [&](const ModelLine& line) { return !find_path(line.path, folder_); });
    return found;
  }

  void find_header() {
    constexpr std::size_t kRowsSearched = 50;
    double best = 0;
    for (const TableRow& row : table_.first_rows(kRowsSearched)) {
      if (is_comment(row)) continue;
      if (!existing_readings(row.text).empty()) break;
      const double fit = header_fit(row, table_.separator());
      if (fit <= best) continue;
      best = fit;
      header_line_ = row.line;
      roles_ = column_roles(row);
    }
  }

  ModelLine by_columns(const TableRow& row) {
    Record record;
    split_record(without_comment(row.text), {table_.separator(), Quoting::doubled}, record);
    std::vector<std::string_view>& cells = record.fields;
    // R writes no header above its row numbers.
    if (cells.size() == roles_.size() + 1 && is_number(cells.front()) && !as_option(cells.back())) {
      cells.erase(cells.begin());
    }
    ModelLine line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = cells[column];
      const std::string role = column < roles_.size() ? roles_[column] : "";
      const auto option = as_option(cell);
      if (role == "name" && line.name.empty()) {
        line.name = cell;
      } else if (role == "path" && line.path.empty()) {
        line.path = cell;
      } else if (option && is_value_of(lowercase(option->first), option->second)) {
        line.options.push_back(*option);
      } else if (find_field(role) != nullptr && !cell.empty() && cell != "NA") {
        if (is_value_of(role, cell)) {
          line.options.emplace_back(role, cell);
        } else {
          ignored_.emplace(role, cell);
        }
      } else if (column >= roles_.size() && !cell.empty()) {
        if (!option) throw unexpected(row.line, cell);
        line.options.push_back(*option);
      }
    }
    return line;
  }

  ModelLine reading_of(const TableRow& row) {
    if (!roles_.empty()) {
      // Under the usual header a row may still leave out its name, or its path's quotes.
      const bool is_usual = roles_.back() == "path" &&
                            (roles_.size() == 1 || (roles_.size() == 2 && roles_[0] == "name"));
      if (!is_usual || existing_readings(row.text).empty()) return by_columns(row);
    }
    const std::vector<ModelLine> found = existing_readings(row.text);
    if (found.empty()) {
      if (looks_like_vectors(row.text)) {
        throw table_.error(row.line, "this looks like a model's vectors, not a list of models",
                           kListFile.layout);
      }
      refuse_surplus(row);
      return readings_of(row.text).front();
    }
    const auto other = std::ranges::find_if(
        found, [&](const ModelLine& line) { return line.path != found[0].path; });
    if (other != found.end()) {
      throw table_.error(row.line,
                         fmt::format("both {} and {} exist, and the line could mean either",
                                     in_quotes(found[0].path), in_quotes(other->path)),
                         "put the path in double quotes");
    }
    refuse_two_paths(row.line, found[0]);
    return found[0];
  }

  InputError unexpected(std::size_t line, std::string_view text) const {
    return table_.error(
        line, fmt::format("unexpected {} after the path", in_quotes(text)),
        "write name,path and then fields such as vocab=FILE, or name the columns in a header");
  }

  // Finds a model in the first one or two fields of a row that is none as a whole.
  void refuse_surplus(const TableRow& row) const {
    std::size_t end = 0;
    for (const bool named : {false, true}) {
      end = row.text.find_first_of(kSeparators, end + 1);
      if (end == std::string_view::npos) return;
      const std::string_view head = row.text.substr(0, end);
      if (named ? !existing_readings(head).empty() : is_file(trimmed(head))) {
        throw unexpected(row.line, trimmed(row.text.substr(end + 1)));
      }
    }
  }

  bool is_file(std::string_view path) const {
    const auto found = find_path(path, folder_);
    std::error_code ignored;
    return found && found->has_extension() && fs::is_regular_file(*found, ignored);
  }

  // Otherwise "a.vec b.vec" would be one model, b.vec, under the name a.vec.
  void refuse_two_paths(std::size_t line, const ModelLine& model) const {
    if (is_file(model.name) && model.name != fs::path(model.path).filename()) {
      throw table_.error(
          line,
          fmt::format("both {} and {} are files", in_quotes(model.name), in_quotes(model.path)),
          "write one model a line, and a vocabulary as vocab=FILE");
    }
  }

  ListedModel resolve(std::size_t line, const ModelLine& written) const {
    ModelSource source;
    source.path = ListValue{written.path, &table_, line, folder_}.existing("model");
    std::set<std::string> seen;
    for (const auto& [spelled, value] : written.options) {
      const std::string key = lowercase(spelled);
      const ListField* field = find_field(key);
      if (field == nullptr) {
        throw table_.error(line, fmt::format("unknown field {}", in_quotes(spelled)),
                           "the known ones are " + field_names());
      }
      if (value.empty())
        throw table_.error(line, key + "= has no value", "give one, or remove the field");
      if (!seen.insert(key).second && !field->may_repeat)
        throw table_.error(line, key + "= is given twice", "remove one of them");
      field->set(source, {value, &table_, line, folder_});
    }
    const std::string name = written.name.empty() ? default_name(source) : written.name;
    if (name.empty()) throw table_.error(line, "the model has no name", "write it as name,path");
    return {printable(name), source};
  }

  Table table_;
  fs::path folder_;
  std::size_t header_line_ = 0;
  std::vector<std::string> roles_;              // Of the header's columns.
  std::map<std::string, std::string> ignored_;  // By field, the first cell that it did not claim.
};

}  // namespace

std::span<const ListField> model_list_fields() { return kListFields; }

void set_list_field(ModelSource& source, std::string_view name, const std::string& value) {
  const ListField* field = find_field(name);
  if (field == nullptr) throw input_error("unknown field " + in_quotes(name), "");
  field->set(source, {value, nullptr, 0, {}});
}

std::vector<ListedModel> read_model_list(const fs::path& file, Observer* observer) {
  return ListReader(file).read(observer);
}

}  // namespace rsa
