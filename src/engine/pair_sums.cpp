#include "engine/pair_sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rsa {

PairSums& PairSums::operator+=(const PairSums& other) {
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += other.sums_[i];
  return *this;
}

std::vector<double> PairSums::spearman() const {
  std::vector<double> rho(models_ * models_, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t a = 0; a < models_; ++a) {
    for (std::size_t b = a; b < models_; ++b) {
      const double scale = std::sqrt(static_cast<double>(at(a, a)) * static_cast<double>(at(b, b)));
      if (scale == 0) continue;
      rho[a * models_ + b] = rho[b * models_ + a] =
          std::clamp(static_cast<double>(at(a, b)) / scale, -1.0, 1.0);
    }
  }
  return rho;
}

}  // namespace rsa
