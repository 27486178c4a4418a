#include "bridge/models.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "devices/cuda/gpu_engine.hpp"

namespace rsa::python {
namespace {

NumberType type_in(const Message& name) {
  using enum NumberType;
  static const std::map<std::string, NumberType> types = {
      {"float16", float16}, {"bfloat16", bfloat16}, {"float32", float32}, {"float64", float64},
      {"int8", int8},       {"uint8", uint8},       {"int16", int16},     {"uint16", uint16},
      {"int32", int32},     {"uint32", uint32},     {"int64", int64},     {"uint64", uint64}};
  return types.at(name);
}

OnGpu card_in(const Message& card, const void* values) {
  const std::optional<int> device =
      card["device"].is_null() ? gpu::card_holding(values) : card["device"].get<int>();
  if (!device) throw input_error("its numbers are not in a GPU's memory, as it says", "");
  return {*device, const_cast<void*>(address_in(card["stream"]))};
}

MatrixView matrix_in(const Message& given) {
  MatrixView matrix = {.values = address_in(given["values"]),
                       .type = type_in(given["type"]),
                       .rows = given["shape"][0],
                       .columns = given["shape"][1]};
  if (given.contains("sparse")) {
    const Message& index = given["sparse"];
    matrix.sparse = {address_in(index["row_starts"]), address_in(index["columns"]),
                     type_in(index["type"])};
  } else {
    matrix.row_stride = given["strides"][0].get<std::ptrdiff_t>();
    matrix.column_stride = given["strides"][1];
  }
  if (!given["gpu"].is_null()) matrix.gpu = card_in(given["gpu"], matrix.values);
  return matrix;
}

}  // namespace

ModelSource source_in(const Message& model) {
  ModelSource source;
  if (model.contains("path")) {
    source.path = text_in(model["path"]);
    if (std::error_code unknown; !std::filesystem::exists(source.path, unknown)) {
      throw input_error(source.path, "there is no such file or folder", "check the path");
    }
  }
  for (const auto& [name, values] : model["fields"].items()) {
    const auto fields = model_list_fields();
    const auto field = std::ranges::find(fields, name, &ListField::name);
    if (values.size() != 1 && (field == fields.end() || !field->may_repeat)) {
      throw input_error(name + " takes one value", "");
    }
    for (const Message& value : values) set_list_field(source, name, text_in(value));
  }
  return source;
}

Message describe_loaded(LoadedModel model, Arrays& arrays) {
  const std::vector<std::size_t> shape = {model.words.size(), model.columns};
  Message loaded = {{"words", model.words}, {"shape", shape}};
  std::visit([&](auto& numbers) { loaded["values"] = arrays.hold(std::move(numbers)); },
             model.numbers);
  loaded["row_starts"] = arrays.hold(std::move(model.row_starts));
  loaded["columns"] = arrays.hold(std::move(model.number_columns));
  return loaded;
}

GivenModels::GivenModels(const Message& models) {
  for (const Message& model : models) {
    const std::string name = printable(text_in(model["name"]));
    if (name.empty() || std::ranges::count(listed_, name, &ListedModel::name) > 0) {
      throw input_error(
          name.empty() ? "a model's name is empty" : "two models are named " + in_quotes(name),
          "give each model a name of its own");
    }
    try {
      ListedModel& listed = listed_.emplace_back(ListedModel{name, source_in(model)});
      if (!model.contains("matrix")) continue;
      listed.matrix =
          MatrixModel{.matrix = matrix_in(model["matrix"]), .words = words_in(model["words"])};
    } catch (const InputError& error) {
      throw InputError("model " + in_quotes(name) + ": " + error.what());
    }
  }
}

std::span<const std::string> GivenModels::words_in(const Message& joined) {
  if (joined.is_null()) return {};
  std::string_view rest(reinterpret_cast<const char*>(joined.get_binary().data()),
                        joined.get_binary().size());
  if (rest.empty()) throw input_error("its list of words is empty", "give one for each row");
  const auto [entry, is_new] = words_.try_emplace(rest);
  while (is_new && !rest.empty())
    rest.remove_prefix(entry->second.emplace_back(rest.data()).size() + 1);
  return entry->second;
}

}  // namespace rsa::python
