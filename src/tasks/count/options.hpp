#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "formats/corpus/numbered_corpus.hpp"

namespace rsa::count {

enum class ContextKind { window, filtered, typed, document };

struct Context {
  ContextKind kind = ContextKind::window;
  std::size_t reach = 0;  ///< Of a window, to either side.
};

inline constexpr std::size_t kWidestReach = 1000;

enum class Weight { count, harmonic, ppmi };

/// As the options of `rsa-gpu count`.
struct Options {
  CorpusOptions corpus;
  std::optional<Context> context;
  Weight weight = Weight::count;
  corpus::Subsampling subsampling;
  std::optional<std::size_t> max_contexts;
  std::uint64_t min_context_count = 0;
  std::optional<corpus::DocumentUnit> documents;
  corpus::DependencyOptions dependencies;
  std::filesystem::path out;  ///< Empty: nothing is written.
  bool force = false;
  std::optional<std::size_t> threads;
  std::optional<std::size_t> memory;
  std::string made_by;  ///< The program and the command, for the file to record.

  bool has(ContextKind kind) const { return context && context->kind == kind; }
};

}  // namespace rsa::count
