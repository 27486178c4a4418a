#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "formats/corpus/layout.hpp"
#include "formats/corpus/recent_words.hpp"

namespace rsa::corpus {

/// From 1, as users count them. Neither is the first.
struct DependencyColumns {
  std::size_t head = 0;
  std::size_t relation = 0;
};

struct DependencyOptions {
  std::optional<DependencyColumns> columns;  ///< Of vertical files. CoNLL-U has its own.
  bool enhanced = false;                     ///< Also those of CoNLL-U's ninth column.
  bool labelled = true;                      ///< If not, all have one relation, without a name.
};

/// Throws InputError unless a file of that layout can have what `options` ask for.
void require_dependencies(const std::filesystem::path& file, const Layout& layout,
                          const DependencyOptions& options);

/// A dependency between two places in a run of tokens.
struct Arc {
  std::uint32_t head = 0;
  std::uint32_t dependent = 0;
  WordId relation = 0;
};

/// Reads the dependencies of whole sentences. The root has none, and none is given twice. Throws
/// InputError on numbers that make no sense.
class DependencyReader {
 public:
  /// The arguments outlive this. It starts with require_dependencies().
  DependencyReader(const std::filesystem::path& file, const Layout& layout,
                   const DependencyOptions& options);

  /// Takes the line of the next token, which kSlack bytes follow, and its number.
  void add(std::string_view text, std::size_t line);
  void end_sentence();

  std::vector<Arc> arcs;
  WordTable relations;

 private:
  template <class Take>
  void add_fields(Take take);
  void check_number(std::string_view number) const;
  void add_enhanced(std::string_view list);
  void add_arc(std::string_view head, std::string_view relation);
  WordId number_of(std::string_view relation);

  const std::filesystem::path& file_;
  const Layout& layout_;
  const DependencyOptions& options_;
  DependencyColumns columns_;
  RecentWords<10> recent_;
  std::size_t line_ = 0;
  std::uint32_t sentence_start_ = 0;
  std::uint32_t length_ = 0;  // Of the sentence so far.
  std::uint64_t farthest_head_ = 0;
  std::size_t farthest_line_ = 0;
};

}  // namespace rsa::corpus
