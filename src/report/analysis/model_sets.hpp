#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "rsa/result.hpp"

namespace rsa {

/// A group, or one model.
struct ModelSet {
  std::string name;
  std::vector<std::size_t> models;  ///< Positions in Result::models, ascending.
};

/// In the order of their first models.
std::vector<ModelSet> groups_of(const Result& result);

/// The group, or else the model, of each name, once. A value that is no name is cut at its commas.
/// Throws InputError, which names the option `asked_by`.
std::vector<ModelSet> find_sets(const Result& result, std::span<const std::string> lists,
                                std::string_view asked_by);

/// A model's name less its group's: "layer3" of "bert.layer3".
std::string name_in_group(const Result& result, std::size_t model);

/// Whether most of its names, and at least three, differ only in their numbers.
bool looks_like_layers(const Result& result, const ModelSet& set);

/// What an axis says.
struct Labels {
  std::string title;
  std::vector<std::string> names;
  bool are_numbers = false;
};

/// "bert.layer0", "bert.layer1"... become "0", "1"... under the title "bert layer".
Labels labels_of(const Result& result, const ModelSet& set);

}  // namespace rsa
