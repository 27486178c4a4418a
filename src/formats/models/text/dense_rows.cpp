#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/input_error.hpp"
#include "base/parallel.hpp"
#include "base/word_table.hpp"
#include "base/wording.hpp"
#include "formats/models/limits.hpp"
#include "formats/models/readers/vocabulary.hpp"
#include "formats/models/text/last_row.hpp"
#include "formats/models/text/numbers.hpp"
#include "formats/models/text/picked_columns.hpp"
#include "formats/models/text/readers.hpp"
#include "formats/models/text/row_splitter.hpp"
#include "formats/models/text/scan.hpp"
#include "formats/models/text/stray_columns.hpp"
#include "formats/models/vectors/records.hpp"
#include "io/reader.hpp"

namespace rsa::models {
namespace {

constexpr std::uint64_t kChunkBytes = std::uint64_t{8} << 20;
// Bounds the memory for chunks that are not yet joined.
constexpr std::uint64_t kChunksAtOnce = 128;

// Words of several fields. A row with a field too many may be among them, so the user is told.
struct JoinedWords {
  std::size_t count = 0;
  std::string first;

  void add(std::size_t more, std::string_view example) {
    if (count == 0) first = example;
    count += more;
  }
};

// Rows in the order of the file.
struct Lines {
  Words words;
  Offsets starts;
  std::vector<std::uint64_t> hashes;
  std::uint64_t end = 0;  // of the last row
  std::string unended;    // a last line without a line end
  bool fit_float32 = true;
  JoinedWords joined;
  std::optional<LineFault> fault;
  std::uint64_t fault_offset = 0;
};

// Indexes the lines that start within one range of the source.
class ChunkIndexer {
 public:
  ChunkIndexer(const TextLayout& layout, Lines& lines)
      : layout_(layout), splitter_(layout), lines_(lines) {}

  void run(ByteSource& source, Extent range) {
    Reader reader(source);
    try {
      if (range.begin == layout_.begin) {
        reader.skip(range.begin);
      } else {
        reader.skip(range.begin - 1);
        reader.skip_until('\n', range.size());
        reader.try_skip(1);
      }
      while (reader.position() < range.end && !reader.at_end() && lines_.words.size() <= kMaxRows) {
        lines_.fault_offset = reader.position();
        const std::size_t first_line = peek_line(reader, source).size();
        const std::string_view ahead = reader.peek(1);
        const std::size_t whole_lines = first_line == ahead.size() ? first_line : ahead.rfind('\n');
        if (first_line == ahead.size()) lines_.unended = ahead;
        std::size_t done = 0;
        while (done <= whole_lines && reader.position() + done < range.end) {
          lines_.fault_offset = reader.position() + done;
          done += add_line(ahead.substr(done), reader.position() + done) + 1;
        }
        reader.try_skip(done);
      }
    } catch (const LineFault& fault) {
      lines_.fault = fault;
    }
  }

 private:
  // Returns the length of the line that `text` starts with.
  std::size_t add_line(std::string_view text, std::uint64_t offset) {
    if (const auto start = plain_start(text.data(), layout_)) {
      const auto [stop, fields] =
          scan_numbers(start->numbers, layout_.separator, layout_.decimal_mark);
      const char* end = *stop == '\r' ? stop + 1 : stop;
      if (*end == '\n' && fields == layout_.dim) {
        return add_row(start->word, {text.data(), end}, offset);
      }
    }
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!splitter_.split(line)) return line.size();
    lines_.fit_float32 = lines_.fit_float32 && fits_float32(splitter_.vector());
    if (splitter_.joined()) lines_.joined.add(1, splitter_.word());
    return add_row(splitter_.word(), line, offset);
  }

  std::size_t add_row(std::string_view word, std::string_view line, std::uint64_t offset) {
    lines_.words.push_back(word);
    lines_.starts.push_back(offset);
    lines_.hashes.push_back(Fingerprint::of(line));
    clear_wide_registers();
    lines_.end = offset + line.size();
    return line.size();
  }

  const TextLayout& layout_;
  RowSplitter splitter_;
  Lines& lines_;
};

class TextRecords final : public Records {
 public:
  TextRecords(SourcePtr source, TextLayout layout, Offsets starts)
      : source_(std::move(source)), layout_(std::move(layout)), starts_(std::move(starts)) {}

  Extent extent(Row row) const override {
    // The limit cuts only empty lines.
    return {starts_[row], std::min(starts_[row + 1], starts_[row] + kMaxLineBytes + 1)};
  }

  void decode(Row row, std::string_view record, char* out) const override {
    try {
      if (layout_.precision == Precision::float32) {
        parse(record, reinterpret_cast<float*>(out));
      } else {
        parse(record, reinterpret_cast<double*>(out));
      }
    } catch (const LineFault& fault) {
      throw line_error(*source_, starts_[row], fault);
    }
  }

 private:
  template <class T>
  void parse(std::string_view record, T* out) const {
    const auto start = plain_start(record.data(), layout_);
    if (start && parse_plain_numbers(start->numbers, layout_.separator, layout_.decimal_mark,
                                     {out, layout_.dim})) {
      return;
    }
    RowSplitter splitter(layout_);
    if (!splitter.split(record.substr(0, record.find('\n')))) {
      throw LineFault::changed();
    }
    if (layout_.precision == Precision::float32 && !fits_float32(splitter.vector())) {
      throw LineFault("the numbers are beyond the range of float32, which the other rows keep to",
                      "write such numbers with an exponent, as in 1e-50");
    }
    std::copy(splitter.vector().begin(), splitter.vector().end(), out);
  }

  SourcePtr source_;
  TextLayout layout_;
  Offsets starts_;  // with the last row's end
};

// Adds the rows to `index`, and returns where each starts and where the last ends.
Offsets index_lines(ByteSource& source, TextLayout& layout, Index& index, std::string& unended) {
  const auto& file = source.file();
  const std::uint64_t step = file ? kChunkBytes : UINT64_MAX - layout.begin;
  const std::uint64_t chunks = file ? (file->size() - layout.begin) / step + 1 : 1;
  Offsets starts;
  std::uint64_t end = layout.begin;
  JoinedWords joined;
  for (std::uint64_t first = 0; first < chunks; first += kChunksAtOnce) {
    std::vector<Lines> found(std::min(kChunksAtOnce, chunks - first));
    parallel_for(found.size(), [&](std::size_t i) {
      const std::uint64_t begin = layout.begin + (first + i) * step;
      ChunkIndexer(layout, found[i]).run(source, {begin, begin + step});
    });
    for (const Lines& lines : found) {
      if (lines.fault) throw line_error(source, lines.fault_offset, *lines.fault);
      for (std::size_t i = 0; i < lines.words.size(); ++i) {
        index.words.push_back(lines.words[i]);
        index.fingerprint.add(lines.hashes[i]);
        starts.push_back(lines.starts[i]);
      }
      end = std::max(end, lines.end);
      unended += lines.unended;
      joined.add(lines.joined.count, lines.joined.first);
      if (!lines.fit_float32) layout.precision = Precision::float64;
    }
    if (starts.size() > kMaxRows) check_shape(source.name(), starts.size(), layout.dim);
  }
  if (joined.count > 0) {
    index.notes.push_back(fmt::format("words that hold the separator: {}, such as {}", joined.count,
                                      in_quotes(joined.first)));
  }
  starts.push_back(end);
  starts.shrink_to_fit();
  return starts;
}

std::string format_of(const TextLayout& layout) {
  if (layout.count_header) return "word2vec text";
  if (layout.separator == '\t') return "TSV";
  if (layout.separator != kBlanks) return "CSV";
  return layout.word_column == WordColumn::first && !layout.column_names ? "GloVe text"
                                                                         : "text table";
}

// Triples in another order, or with a further column, pass for a model of few dimensions.
void warn_of_a_long_table(std::size_t dim, Index& index) {
  constexpr std::size_t kMostDim = 3;
  if (dim > kMostDim) return;
  WordTable distinct;
  for (std::size_t row = 0; row < index.words.size(); ++row) distinct.add(index.words[row]);
  if (2 * distinct.size() >= index.words.size()) return;
  index.warnings.push_back(fmt::format(
      "most lines repeat an earlier line's word, and only the first counts, as a vector of {}: "
      "if each line is an entry of a sparse matrix, save them as triples of word, context and "
      "value, with no other column",
      counted(dim, "dimension")));
}

void warn_of_a_cut_row(std::string_view line, const TextLayout& layout, NumberStyle style,
                       Index& index) {
  RowSplitter splitter(layout);
  try {
    if (!splitter.split(line)) return;
  } catch (const LineFault&) {
    return;  // Reading the row will say what is wrong with it.
  }
  for (const std::string_view number : splitter.spelled().first(layout.dim - 1)) style.add(number);
  style.warn_if_cut(line, splitter.spelled().back(), index.warnings);
}

// Takes all that the first lines tell, and frees them: they may be long.
std::pair<TextLayout, NumberStyle> judge_head(TextHead&& taken, const Request& request,
                                              Index& index) {
  const TextHead text = std::move(taken);
  const std::string& columns = request.model.columns;
  const DenseHead head = detect_layout(text, columns, [&] { return has_vocabulary(request); });
  index.format = format_of(head.layout);
  note_titles(head.layout.titles, index);
  if (head.layout.picked) index.notes.push_back(describe_picked_columns(head));
  // A given matrix has no column to spare, whatever one of them looks like.
  if (columns.empty() && !is_given(request.model.geometry))
    warn_of_stray_columns(head.table, head.vector, index.warnings);

  // A few rows show the style. The last of them may be the one that is cut.
  constexpr std::size_t kEnoughNumbers = 1000;
  NumberStyle style(head.layout.decimal_mark);
  const auto rows = head.table.rows();
  for (std::size_t row = 0; row + 1 < rows.size() && row * head.layout.dim < kEnoughNumbers;
       ++row) {
    for (const std::string_view number : cells_of(rows[row], head.vector)) style.add(number);
  }
  return {head.layout, style};
}

}  // namespace

Index read_dense_rows(const SourcePtr& source, TextHead head, const Request& request) {
  Index index;
  auto [layout, style] = judge_head(std::move(head), request, index);
  std::string unended;
  Offsets starts = index_lines(*source, layout, index, unended);
  warn_of_a_cut_row(unended, layout, style, index);
  if (layout.picked && layout.picked->declared) index.fingerprint.add(layout.picked->first);
  if (layout.count_header) {
    check_row_count(source->name(), layout.count_header->rows, request.options, index);
  }
  settle_words(request, layout.word_column != WordColumn::none, layout.separator, index);

  if (request.model.columns.empty() && !layout.count_header)
    warn_of_a_long_table(layout.dim, index);

  const RowShape shape{layout.dim, layout.precision};
  auto records = std::make_unique<TextRecords>(source, layout, std::move(starts));
  if (!layout.count_header && layout.word_column != WordColumn::none) {
    note_a_total_row(*source, *records, shape, index);
  }
  index.vectors = record_vectors(source, shape, std::move(records), request.options);
  return index;
}

}  // namespace rsa::models
