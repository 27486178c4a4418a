#include "formats/corpus/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "base/stage_progress.hpp"
#include "base/wording.hpp"
#include "formats/corpus/text_blocks.hpp"
#include "formats/corpus/token_counts.hpp"
#include "formats/corpus/tokens.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

std::uint64_t size_or_zero(const fs::path& file) {
  std::error_code no_size;
  const std::uint64_t size = fs::file_size(file, no_size);
  return no_size ? 0 : size;
}

class CorpusReader {
 public:
  using ReadFile = std::function<std::uint64_t(const CorpusFile&)>;

  CorpusReader(const CorpusOptions& options, const ReadFile& read, Observer& observer)
      : options_(options), read_(read), observer_(observer) {
    for (const fs::path& file : options.files) total_bytes_ += size_or_zero(file);
  }

  void read() {
    report_progress(0);
    for (const fs::path& file : options_.files) read_file(file);
    report_files();
  }

 private:
  struct Files {
    fs::path first;
    std::size_t count = 0;
    std::uint64_t tokens = 0;
  };

  void read_file(const fs::path& file) {
    corpus::TextBlocks blocks(file);
    const std::string_view head = blocks.next();
    const corpus::Layout layout = corpus::find_layout(blocks.name(), head, options_.format);
    const std::uint64_t size = size_or_zero(file);
    std::uint64_t bytes = 0;
    const auto next_block = [&] {
      stop_if_asked(observer_);
      if (!blocks.is_unpacked()) report_progress(done_bytes_ + std::min(bytes, size));
      const std::string_view block = bytes == 0 ? head : blocks.next();
      bytes += block.size();
      return block;
    };
    const std::uint64_t tokens = read_({blocks.name(), layout, next_block});
    report_progress(done_bytes_ += size);
    if (tokens == 0) return observer_.warning(blocks.name().string() + " holds no words");
    Files& files = files_by_layout_[describe(layout)];
    if (files.count++ == 0) files.first = blocks.name();
    files.tokens += tokens;
  }

  void report_progress(std::uint64_t bytes) {
    const std::size_t done = bytes >> 20;
    const std::size_t total = total_bytes_ >> 20;
    if (total == 0 || done == reported_) return;
    observer_.progress("reading the corpus (MiB)", done, total);
    reported_ = done;
  }

  void report_files() const {
    for (const auto& [layout, files] : files_by_layout_) {
      observer_.note(
          fmt::format("{}{}: {} of {}", files.first.string(),
                      files.count > 1 ? " and " + counted(files.count - 1, "more file") : "",
                      counted(files.tokens, "token"), layout));
    }
    if (files_by_layout_.size() > 1) {
      observer_.warning("the files differ in format; check that each belongs to the corpus");
    }
  }

  const CorpusOptions& options_;
  const ReadFile& read_;
  Observer& observer_;
  std::map<std::string, Files> files_by_layout_;
  std::uint64_t total_bytes_ = 0;
  std::uint64_t done_bytes_ = 0;
  std::optional<std::size_t> reported_;
};

}  // namespace

// A slip in the last name should not show only after hours of counting.
void check_corpus_files(const std::vector<fs::path>& files) {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    std::error_code error;
    if (file != "-" && fs::is_directory(file, error)) {
      throw input_error(file, "this is a folder",
                        fmt::format("name its files, as in {}", (file / "*.conllu").string()));
    }
    if (error) throw input_error(file, "cannot open it: " + error.message(), "check the path");
    if (!seen.insert(fs::is_regular_file(file, error) ? fs::canonical(file) : file).second) {
      throw input_error(file, "this file is given twice, so its words would count double",
                        "name it once");
    }
  }
}

void for_each_corpus_file(const CorpusOptions& options,
                          const std::function<std::uint64_t(const CorpusFile&)>& read,
                          Observer& observer) {
  check_corpus_files(options.files);
  CorpusReader(options, read, observer).read();
}

void read_corpus(const CorpusOptions& options, corpus::TokenSink& sink, Observer& observer) {
  const auto read = [&](const CorpusFile& file) {
    corpus::TokenReader reader(file.name, file.layout, sink);
    for (std::string_view block; !(block = file.next_block()).empty();) reader.read(block);
    sink.end_sentence();
    if (const auto& warning = reader.warning()) observer.warning(*warning);
    return reader.tokens();
  };
  for_each_corpus_file(options, read, observer);
}

Lexicon count_corpus(const CorpusOptions& options, Observer& observer) {
  corpus::TokenCounts counts;
  read_corpus(options, counts, observer);
  return counts.lexicon(options.lowercase ? WordCase::lower : WordCase::keep, options.min_count,
                        observer);
}

}  // namespace rsa
