#include "analysis/distributions.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace rsa {

double normal_two_sided(double z) { return 2 * cdf(boost::math::normal(), -std::abs(z)); }

double t_two_sided(double t, double freedom) {
  return 2 * cdf(boost::math::students_t(freedom), -std::abs(t));
}

double t_quantile(double probability, double freedom) {
  return quantile(boost::math::students_t(freedom), probability);
}

}  // namespace rsa
