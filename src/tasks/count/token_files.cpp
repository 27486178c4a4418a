#include "tasks/count/token_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <system_error>

#include "base/parallel.hpp"
#include "base/stage_progress.hpp"
#include "io/descriptor.hpp"
#include "tasks/count/reading.hpp"

namespace rsa::count {
namespace {

template <class Number>
class ArrayFile {
 public:
  explicit ArrayFile(const std::filesystem::path& path)
      : file_(path, O_WRONLY | O_CREAT | O_TRUNC) {}

  std::uint64_t size() const { return written_ + waiting_.size(); }
  void add(std::uint64_t number) { waiting_.push_back(static_cast<Number>(number)); }

  void write() {
    file_.write(written_ * sizeof(Number),
                {reinterpret_cast<const char*>(waiting_.data()), waiting_.size() * sizeof(Number)});
    written_ += waiting_.size();
    waiting_.clear();
  }

 private:
  Descriptor file_;
  std::vector<Number> waiting_;
  std::uint64_t written_ = 0;
};

void write_arrays(const corpus::NumberedCorpus& text, const std::filesystem::path& folder,
                  Observer& observer) {
  ArrayFile<std::int32_t> ids(folder / "ids");
  ArrayFile<std::int64_t> sentences(folder / "sentence_starts");
  ArrayFile<std::int64_t> documents(folder / "document_starts");
  ArrayFile<std::int32_t> arcs(folder / "arcs");
  corpus::Passage passage;
  corpus::Coded starts = 0;
  StageProgress progress(observer, "writing tokens", text.passages());
  for (std::size_t index = 0; index < text.passages(); ++index, progress.step()) {
    stop_if_asked(observer);
    text.load(index, passage);
    for (corpus::Coded& token : passage.tokens) {
      starts |= token;
      token &= corpus::kNumberBits;
      if (token == corpus::kLeftOut) continue;
      if ((starts & corpus::kStartsSentence) != 0) sentences.add(ids.size());
      if ((starts & corpus::kStartsDocument) != 0) documents.add(ids.size());
      ids.add(token);
      starts = 0;
    }
    for (const auto [head, dependent, relation] : passage.arcs) {
      for (const WordId id : {passage.tokens[head], passage.tokens[dependent], relation})
        arcs.add(id);
    }
    if (index + 1 == text.passages()) {
      sentences.add(ids.size());
      documents.add(ids.size());
    }
    ids.write();
    sentences.write();
    documents.write();
    arcs.write();
  }
}

}  // namespace

TokenNames write_token_files(const Options& options, const std::filesystem::path& folder,
                             Observer& observer) {
  TokenNames names;
  with_threads(threads_for(options), [&] {
    SpillStore store(memory_for(options) / 2, folder);
    const corpus::NumberedCorpus text = read_for_counting(options, store, observer);
    try {
      write_arrays(text, folder, observer);
    } catch (const std::system_error& error) {
      throw RunError(fmt::format("{}: writing failed: {}\n  check the disk's free space",
                                 folder.string(), error.what()));
    }
    names.words = text.words();
    for (WordId id = 0; id < text.relations().size(); ++id) {
      names.relations.emplace_back(text.relations()[id]);
    }
  });
  return names;
}

}  // namespace rsa::count
