#pragma once

#include "devices/cpu/product.hpp"
#include "space/cell_form.hpp"

namespace rsa::cpu {

/// Fills the tile with what that form takes for the product of two rows. `others` are the rows of
/// which the tile has the panels.
void multiply_in_form(CellForm form, const double* others, const Tile<double>& tile);

/// Every form that float32 serves takes the plain product.
inline void multiply_in_form(CellForm /*form*/, const float* /*others*/, const Tile<float>& tile) {
  multiply_across(tile);
}

}  // namespace rsa::cpu
