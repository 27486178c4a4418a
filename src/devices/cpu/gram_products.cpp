#include "devices/cpu/gram_products.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/parallel.hpp"
#include "base/per_processor.hpp"
#include "compare/cells.hpp"
#include "compare/pair_matrix.hpp"
#include "compare/row_steps.hpp"
#include "devices/cpu/dense_product.hpp"
#include "math/aligned_numbers.hpp"
#include "math/quad.hpp"

namespace rsa::cpu {
namespace {

// What a model's Gram matrix comes from.
struct GramSource {
  CentredModel model;
  PaddedRows<float> rounded;  // If it has these, the model's own numbers are gone.
  std::vector<double> shifts;
};

// Rounding is a share of the whole Gram matrix, so at least half its length must be left without
// the diagonal. Its squared length is least if all its eigenvalues are equal.
bool float32_serves(const CentredModel& model) {
  const double trace = trace_of(model.squares);
  const double least = trace * trace / static_cast<double>(model.numbers.length());
  return diagonal_part(model.squares, model.squares) <= 0.75 * least;
}

std::vector<GramSource> read_sources(const SampleModels& models, Buffer& spare) {
  const std::size_t words = models.sample.words();
  const std::vector<std::span<float>> rooms = models.rooms<float>(spare, [&](std::size_t dim) {
    return dim <= words && float32_pays(words, dim) ? in_whole_strips(words) * dim : 0;
  });
  std::vector<GramSource> sources(models.size());
  parallel_for(sources.size(), [&](std::size_t i) {
    auto& [model, rounded, shifts] = sources[i];
    model = models.read_centred(i);
    if (model.is_empty()) return;
    shifts = hollow_shifts(model.squares);
    if (rooms[i].empty() || !float32_serves(model)) return;
    rounded = copy_rows(model.numbers, words, rooms[i].data());
    model.numbers = {};
  });
  return sources;
}

// The part of a Gram matrix's square that lies above the diagonal.
struct HollowSquare {
  std::size_t top;
  std::size_t left;
  std::size_t width;

  std::size_t cells() const { return top == left ? cell_count(width) : kStripRows * width; }

  // Writes those cells one after another, shifted.
  template <class T>
  void copy(const T* square, std::size_t stride, const double* shifts, double* out) const {
    for (std::size_t i = 0; i < (top == left ? width : kStripRows); ++i) {
      const T* const row = square + i * stride;
      const double own = shifts[top + i];
      for (std::size_t j = top == left ? i + 1 : 0; j < width; ++j) {
        *out++ = row[j] + (own + shifts[left + j]);
      }
    }
  }
};

// One model's squares in the strip of columns from `left` on.
class HollowStrip {
 public:
  HollowStrip(const GramSource& source, std::size_t left) : source_(source) {
    if (source.rounded.count > 0) {
      floats_.emplace(source.rounded.strip(left));
    } else if (!source.model.is_empty() && !source.model.is_gram) {
      doubles_.emplace(padded(source.model.numbers).strip(left));
    }
  }

  void write(const HollowSquare& square, Buffer& scratch, double* out) const {
    const CentredModel& model = source_.model;
    const double* const shifts = source_.shifts.data();
    const auto multiply = [&]<class T>(const PackedRows<T>& packed, PaddedRows<T> rows) {
      T* const cells = scratch.take<T>(kSquareCells).data();
      packed.multiply(rows.strip(square.top), 0, square.top == square.left, cells);
      square.copy(cells, kStripRows, shifts, out);
    };
    if (floats_) {
      multiply(*floats_, source_.rounded);
    } else if (doubles_) {
      multiply(*doubles_, padded(model.numbers));
    } else if (!model.is_empty()) {
      square.copy(&model.numbers[square.top][square.left], model.numbers.length(), shifts, out);
    }
  }

 private:
  const GramSource& source_;
  std::optional<PackedRows<float>> floats_;
  std::optional<PackedRows<double>> doubles_;
};

// Lines that are a multiple of 4 KiB apart would share the cache's sets.
constexpr std::size_t kLineStride = kSquareCells + 24;
constexpr std::size_t kLinesAtOnce = 3;

// Adds to a [line, line], for a <= b at least, the products of whole quads of cells. There are
// whole tiles of lines, whose sums fill the registers.
RSA_PER_PROCESSOR void add_line_products(const double* lines, std::size_t count, std::size_t cells,
                                         double* sums) {
  for (std::size_t a = 0; a < count; a += kLinesAtOnce) {
    for (std::size_t b = a; b < count; b += kLinesAtOnce) {
      Quad tile[kLinesAtOnce * kLinesAtOnce] = {};
      for (std::size_t k = 0; k < cells; k += kQuad) {
#pragma GCC unroll 9
        for (std::size_t i = 0; i < std::size(tile); ++i) {
          tile[i] += quad_at(lines + (a + i / kLinesAtOnce) * kLineStride + k) *
                     quad_at(lines + (b + i % kLinesAtOnce) * kLineStride + k);
        }
      }
#pragma GCC unroll 9
      for (std::size_t i = 0; i < std::size(tile); ++i) {
        sums[(a + i / kLinesAtOnce) * count + b + i % kLinesAtOnce] += total_of(tile[i]);
      }
    }
  }
}

// [line, line] for a <= b.
std::vector<double> sums_of_strip(std::span<const GramSource> sources, std::size_t count,
                                  std::size_t left, const SampleRows& sample) {
  constexpr std::size_t kPiece = 512;  // A tile's lines stay in the level-1 cache.
  std::vector<HollowStrip> strips;
  strips.reserve(sources.size());
  for (const GramSource& source : sources) strips.emplace_back(source, left);
  const AlignedNumbers lines(count * kLineStride);
  Buffer scratch;
  std::vector<double> sums(count * count);
  for (std::size_t top = 0; top <= left; top += kStripRows) {
    sample.heed_stop();
    const HollowSquare square{top, left, std::min(kStripRows, sample.words() - left)};
    for (std::size_t i = 0; i < strips.size(); ++i) {
      strips[i].write(square, scratch, &lines[i * kLineStride]);
      std::fill_n(&lines[i * kLineStride + square.cells()], kQuad, 0.0);
    }
    for (std::size_t first = 0; first < square.cells(); first += kPiece) {
      add_line_products(&lines[first], count, std::min(kPiece, square.cells() - first),
                        sums.data());
    }
  }
  return sums;
}

}  // namespace

void set_gram_products(const SampleModels& models, Buffer& spare, RowStatistics& statistics) {
  std::vector<GramSource> sources = read_sources(models, spare);
  const std::size_t count = sources.size();
  const std::size_t lines = divide_up(count, kLinesAtOnce) * kLinesAtOnce;
  std::vector<std::vector<double>> parts(divide_up(models.sample.words(), kStripRows));
  parallel_for(parts.size(), [&](std::size_t i) {  // The tallest first.
    parts[i] = sums_of_strip(sources, lines, (parts.size() - 1 - i) * kStripRows, models.sample);
  });
  const std::vector<double> above = symmetric(count, [&](std::size_t a, std::size_t b) {
    double sum = 0;
    for (const std::vector<double>& part : parts) sum += part[a * lines + b];
    return sum;
  });
  std::vector<std::vector<double>> squares;
  squares.reserve(count);
  for (GramSource& source : sources) squares.push_back(std::move(source.model.squares));
  set_from_hollow_sums(squares, above, statistics);
}

std::size_t gram_strip_memory(const ModelShape& shape, std::size_t words) {
  return row_products_memory(shape.dim <= words ? shape.dim : 0);
}

}  // namespace rsa::cpu
