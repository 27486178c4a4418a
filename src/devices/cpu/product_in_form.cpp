#include "devices/cpu/product_in_form.hpp"

#include <algorithm>

#include "base/per_processor.hpp"
#include "space/gaussian_pair.hpp"

namespace rsa::cpu {
namespace {

RSA_PER_PROCESSOR void compare_gaussians(CellForm form, const double* others,
                                         const Tile<double>& tile) {
  constexpr std::size_t kOthers = 8;  // They stay in the level-1 cache while the rows pass.
  for (std::size_t left = 0; left < tile.other_count; left += kOthers) {
    const std::size_t right = std::min(tile.other_count, left + kOthers);
    const std::size_t bottom = tile.on_diagonal ? std::min(tile.row_count, right) : tile.row_count;
    for (std::size_t row = 0; row < bottom; ++row) {
      for (std::size_t other = left; other < right; ++other) {
        tile.cells[row * tile.stride + other] =
            gaussians_apart(form, tile.rows + row * tile.dim, others + other * tile.dim, tile.dim);
      }
    }
  }
}

}  // namespace

void multiply_in_form(CellForm form, const double* others, const Tile<double>& tile) {
  is_of_gaussians(form) ? compare_gaussians(form, others, tile) : multiply_across(tile);
}

}  // namespace rsa::cpu
