#include "math/eigenvalues.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "rsa/error.hpp"

namespace rsa {

std::vector<double> eigenvalues(std::span<const double> matrix, std::size_t size) {
  // Eigen goes by columns, so the lower triangle that it reads is our upper one.
  const auto side = static_cast<Eigen::Index>(size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(matrix.data(), side, side), Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) throw RunError("the eigenvalues did not converge");
  std::vector<double> values(size);
  std::reverse_copy(solver.eigenvalues().data(), solver.eigenvalues().data() + size,
                    values.begin());
  return values;
}

}  // namespace rsa
