#include "tasks/count/output.hpp"

#include <fcntl.h>

#include <array>
#include <ostream>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "io/descriptor.hpp"
#include "io/npz_writer.hpp"

namespace rsa::count {
namespace {

namespace fs = std::filesystem;

OutputFile output_ending(const char* ending, const Options& options) {
  const fs::path& out = options.out;
  if (out.extension() != ".npz") {
    const fs::path example = out.has_filename() && !fs::is_directory(out)
                                 ? fs::path(out).concat(".npz")
                                 : out / "counts.npz";
    throw input_error(out, "the matrix is written in SciPy's format, so its name ends in .npz",
                      "give " + option("out", example.string()));
  }
  const fs::path path = fs::path(out).replace_extension(ending);
  std::vector<fs::path> inputs = options.corpus.files;
  inputs.emplace_back("/dev/stdin");
  refuse_input_as_output(path, inputs);
  return {path, options.force ? IfExists::replace : IfExists::refuse};
}

// As scipy.sparse.save_npz does.
void write_csr(const CountMatrix& matrix, std::string_view made_by, const fs::path& file) {
  NpzWriter npz(file);
  const auto add_longs = [&](std::string_view name, std::span<const std::int64_t> numbers) {
    npz.begin(name, "<i8", numbers.size());
    npz.append(std::as_bytes(numbers));
  };
  const auto add_cells = [&](std::string_view name, std::string_view type, const auto& pieces) {
    npz.begin(name, type, matrix.cells());
    std::vector<std::byte> bytes;
    for (const SpillStore::Item& piece : pieces) {
      piece.read(bytes);
      npz.append(bytes);
    }
  };
  npz.add_text("format", "csr");
  add_longs("shape", std::array{static_cast<std::int64_t>(matrix.rows()),
                                static_cast<std::int64_t>(matrix.contexts.size())});
  add_longs("indptr", matrix.row_starts);
  add_cells("indices", "<i4", matrix.columns);
  add_cells("data", matrix.is_whole ? "<i8" : "<f4", matrix.values);
  if (!made_by.empty()) npz.add_text("made_by", made_by);
  npz.finish();
}

}  // namespace

MatrixFiles::MatrixFiles(const Options& options)
    : matrix_(output_ending(".npz", options)),
      words_(output_ending(".vocab", options)),
      contexts_(output_ending(".contexts", options)),
      replaces_(options.force) {}

void MatrixFiles::write(const Counts& counts, std::string_view made_by) const {
  matrix_.write([&](const fs::path& temporary) {
    write_csr(counts.matrix(), made_by, temporary);
    // An earlier matrix goes once this one is safe, and before its words do.
    Descriptor(temporary, O_WRONLY).flush();
    if (replaces_) fs::remove(matrix_.target());
    words_.write_stream([&](std::ostream& file) {
      for (const LexiconEntry& word : counts.words()) file << word.word << '\n';
    });
    contexts_.write_stream([&](std::ostream& file) {
      for (std::size_t column = 0; column < counts.matrix().contexts.size(); ++column) {
        file << counts.context(column) << '\n';
      }
    });
  });
}

}  // namespace rsa::count
