#include "formats/corpus/stretches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"

namespace rsa::corpus {

// The last place where a stretch may end, or 0.
std::size_t StretchCutter::cut_in(std::string_view block) const {
  if (!file_.layout.is_token_a_line()) return block.size();
  std::size_t end = block.rfind('\n') + 1;
  while (keeps_sentences_ && end > 0) {
    const std::size_t begin = block.substr(0, end - 1).rfind('\n') + 1;
    const std::string_view line = trimmed(block.substr(begin, end - 1 - begin));
    // The block's first line may have begun before it.
    if (begin > 0 && (line.empty() || (is_structure(line) && parts_sentences(line)))) break;
    end = begin;
  }
  return end;
}

bool StretchCutter::next(Stretch& stretch) {
  std::string& text = stretch.padded;
  text = rest_;
  rest_.clear();
  for (std::string_view block; !(block = file_.next_block()).empty();) {
    if (const std::size_t cut = cut_in(block); cut > 0) {
      text += block.substr(0, cut);
      rest_ = block.substr(cut);
      break;
    }
    text += block;
    if (text.size() > kLongestLine) {
      throw input_error(
          file_.name, line_,
          fmt::format("no {} ends within {} from here", keeps_sentences_ ? "sentence" : "line",
                      byte_size(kLongestLine)),
          "check the file, or give its " + option("format"));
    }
  }
  if (text.empty()) return false;
  stretch.first_line = line_;
  stretch.starts_within_line = is_within_line_;
  line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  is_within_line_ = !text.ends_with('\n');
  text.append(kSlack, '\n');
  return true;
}

}  // namespace rsa::corpus
