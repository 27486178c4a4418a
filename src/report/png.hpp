#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "report/colours.hpp"

namespace rsa::report {

/// A PNG as a data: URL. `pixels` go row by row, and are positions in `palette`.
std::string png_url(std::span<const std::uint8_t> pixels, std::size_t width,
                    std::span<const Rgb> palette);

}  // namespace rsa::report
