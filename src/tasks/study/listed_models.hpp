#pragma once

// Models of lists, of files that a caller names, and of its memory, as one sequence.

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "formats/tables/model_list.hpp"

namespace rsa {

/// The lists that the options of a study or an evaluation name, in order.
template <class Options>
std::vector<std::filesystem::path> lists_of(const Options& options) {
  std::vector<std::filesystem::path> lists = options.more_lists;
  if (!options.models.empty()) lists.insert(lists.begin(), options.models);
  return lists;
}

/// Those of `lists` and then `given`, with stacks taken apart. Throws InputError, as the next does.
std::vector<ListedModel> all_models(std::span<const std::filesystem::path> lists,
                                    std::span<const ListedModel> given, Observer& observer);

std::unique_ptr<Model> open_listed(const ListedModel& listed, const ReadOptions& reading);

}  // namespace rsa
