#pragma once

// Models from _model.py.

#include <map>
#include <string>
#include <vector>

#include "bridge/message.hpp"
#include "formats/tables/model_list.hpp"
#include "tasks/load.hpp"

namespace rsa::python {

/// Its path, if it has one, and its fields. Throws InputError.
ModelSource source_in(const Message& model);

/// As rows_in() takes it.
Message describe_loaded(LoadedModel model, Arrays& arrays);

class GivenModels {
 public:
  /// `models` outlives this object. Throws InputError.
  explicit GivenModels(const Message& models);

  /// They point into this object.
  const std::vector<ListedModel>& listed() const { return listed_; }

 private:
  std::span<const std::string> words_in(const Message& joined);

  std::map<std::string_view, std::vector<std::string>> words_;  // Models often have the same.
  std::vector<ListedModel> listed_;
};

}  // namespace rsa::python
