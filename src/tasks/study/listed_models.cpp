#include "tasks/study/listed_models.hpp"

#include <fmt/format.h>

#include <map>

#include "base/input_error.hpp"
#include "formats/tables/stacks.hpp"
#include "tasks/study/memory_model.hpp"

namespace rsa {

std::vector<ListedModel> all_models(std::span<const std::filesystem::path> lists,
                                    std::span<const ListedModel> given, Observer& observer) {
  std::vector<ListedModel> listed;
  std::map<std::string, std::string> origin_by_name;
  const auto add = [&](std::span<const ListedModel> models, const std::string& origin) {
    for (const ListedModel& model : models) {
      const auto [earlier, is_new] = origin_by_name.emplace(model.name, origin);
      if (!is_new) {
        throw input_error(fmt::format("two models are named {}: one {}, and one {}",
                                      in_quotes(model.name), earlier->second, origin),
                          earlier->second == origin
                              ? "name each list once"
                              : "give each model a name of its own, as name,path");
      }
      listed.push_back(model);
    }
  };
  for (const auto& list : lists) {
    add(read_model_list(list, &observer), fmt::format("in {}", list.string()));
  }
  add(given, "given beside the lists");
  return unstacked(std::move(listed));
}

std::unique_ptr<Model> open_listed(const ListedModel& listed, const ReadOptions& reading) {
  return listed.matrix ? open_matrix(*listed.matrix, listed) : open_model(listed.source, reading);
}

}  // namespace rsa
