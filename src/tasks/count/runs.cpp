#include "tasks/count/runs.hpp"

#include "base/stage_progress.hpp"

namespace rsa::count {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{256} << 10;
constexpr std::size_t kLongestCell = 15;

// Seven bits a byte, the lowest first.
void put_number(std::uint64_t number, std::uint8_t*& next) {
  for (; number >= 0x80; number >>= 7) *next++ = static_cast<std::uint8_t>(number | 0x80);
  *next++ = static_cast<std::uint8_t>(number);
}

}  // namespace

// A row is its number of cells, and then for each twice its column. That is one more if a count
// follows, which it does not for the many of 1.
Run::Run(const Batch& batch, std::span<const Band> bands, RowSums& row,
         std::span<std::uint64_t> totals, SpillStore& store, const Observer& observer) {
  std::vector<Place> places;
  std::vector<std::uint8_t> piece;
  std::size_t used = 0;
  for (const Band& band : bands) {
    stop_if_asked(observer);
    const std::size_t begin = used;
    for (WordId word = band.first; word < band.end; ++word) {
      batch.add_row(word, row);
      piece.resize(std::max(piece.size(), used + (row.size() + 1) * kLongestCell));
      std::uint8_t* next = piece.data() + used;
      put_number(row.size(), next);
      row.drain([&](std::uint64_t column, std::uint64_t count) {
        totals[column] += count;
        put_number(2 * column + (count > 1 ? 1 : 0), next);
        if (count > 1) put_number(count, next);
      });
      used = static_cast<std::size_t>(next - piece.data());
    }
    places.push_back({pieces_.size(), begin, used});
    if (used >= kPieceBytes || &band == &bands.back()) {
      pieces_.push_back(store.keep(std::span(piece).first(std::exchange(used, 0))));
    }
  }
  places_ = store.keep(places);
}

Run::Rows Run::rows_of(std::size_t band) const {
  std::vector<Place> found;
  places_.read(band, 1, found);
  const auto [piece, begin, end] = found.front();
  Rows rows;
  pieces_[piece].read(begin, end - begin, rows.bytes_);
  return rows;
}

}  // namespace rsa::count
