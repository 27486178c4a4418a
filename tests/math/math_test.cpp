#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "math/eigenvalues.hpp"
#include "math/sparse_product.hpp"

namespace rsa::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// The second row and the third column are empty.
SparseLists<double> four_rows() {
  SparseLists<double> rows;
  for (const SparseRow& row : {SparseRow{{0, 1}, {3, 2}}, SparseRow{}, SparseRow{{0, 3}, {1, 4}},
                               SparseRow{{1, 5}, {3, 6}}}) {
    rows.add_list(row);
  }
  return rows;
}

TEST(SparseProduct, TransposesIntoAscendingLists) {
  SparseLists<double> columns;
  columns.transpose(four_rows(), 4);
  EXPECT_THAT(columns.starts, ElementsAre(0, 2, 4, 4, 6));
  EXPECT_THAT(columns.places, ElementsAre(0, 2, 2, 3, 0, 3));
  EXPECT_THAT(columns.values, ElementsAre(1, 3, 4, 5, 2, 6));

  columns.transpose({}, 2);
  EXPECT_THAT(columns.starts, ElementsAre(0, 0, 0));
}

TEST(SparseProduct, AddsARowsProductsWithAllOrFromItselfOn) {
  SparseLists<double> columns;
  columns.transpose(four_rows(), 4);
  std::vector<double> products(4, 100);
  add_sparse_products(four_rows(), 2, columns, products.data());
  EXPECT_THAT(products, ElementsAre(103, 100, 125, 120));

  SparseSelfProduct<double> self;
  self.rows() = four_rows();
  self.prepare(4);
  products.assign(4, 100);
  self.add_row(2, products.data());
  EXPECT_THAT(products, ElementsAre(100, 100, 125, 120));
}

TEST(Eigenvalues, ComeFromTheGreatestDownAndNeedOnlyTheUpperTriangle) {
  constexpr double kRounding = 1e-14;
  const std::vector<double> matrix = {2, 1, 99, 2};
  EXPECT_THAT(eigenvalues(matrix, 2),
              ElementsAre(DoubleNear(3, kRounding), DoubleNear(1, kRounding)));
}

}  // namespace
}  // namespace rsa::test
