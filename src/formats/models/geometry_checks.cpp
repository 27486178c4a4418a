#include "formats/models/geometry_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "formats/models/given/given_model.hpp"
#include "formats/models/row_pass.hpp"
#include "space/gaussian_pair.hpp"

namespace rsa::models {
namespace {

using Point = std::span<const double>;

// As a share of the squared time coordinate. Storing a point as float16 moves it this far.
constexpr double kOffHyperboloid = 2e-3;

double squares(Point point) { return dot(point, point); }

class Checks {
 public:
  Checks(Geometry geometry, const Model& model, std::filesystem::path file)
      : name_(to_string(geometry)),
        domain_(traits_of(geometry).domain),
        model_(model),
        file_(std::move(file)) {}

  void check_shape() const {
    const std::size_t dim = model_.dim();
    const bool has_halves = domain_ == Domain::means_and_variances || domain_ == Domain::densities;
    if (has_halves && dim % 2 != 0) {
      throw input_error(
          file_, fmt::format("its rows have {} numbers, which is odd", dim),
          fmt::format("with geometry={} a row holds means, and then as many variances", name_));
    }
  }

  void check_rows() const {
    switch (domain_) {
      case Domain::any:
      case Domain::dissimilarities:
      case Domain::similarities:
        break;
      case Domain::unit_ball:
        return check_each_word(&Checks::check_in_ball);
      case Domain::hyperboloid:
        return check_each_word(&Checks::check_on_hyperboloid);
      case Domain::means_and_variances:
        return check_each_word(&Checks::check_variances);
      case Domain::densities:
        return check_each_word(&Checks::check_density);
    }
  }

 private:
  void check_each_word(void (Checks::*check)(Row, Point) const) const {
    const auto read = [&](std::span<const Row> rows, std::span<double> out) {
      model_.read(rows, out);
    };
    for_each_row({model_.rows(), model_.dim(), read}, [&](Row row, Point point) {
      if (!model_.word(row).empty()) (this->*check)(row, point);
    });
  }

  void check_in_ball(Row row, Point point) const {
    // The margin keeps a point inside in whatever order its squares are added.
    if (squares(point) < 1 - DBL_EPSILON * static_cast<double>(point.size())) return;
    throw input_error(file_,
                      fmt::format("{} lies outside the Poincare ball: its length is {:.9g}",
                                  row_name(model_, row), std::sqrt(squares(point))),
                      "geometry=poincare needs lengths below 1\n"
                      "for a ball of curvature -c, multiply the vectors by the square root of c");
  }

  void check_on_hyperboloid(Row row, Point point) const {
    const double needed = 1 + squares(point.subspan(1));
    if (point[0] > 0 && std::abs(point[0] * point[0] / needed - 1) <= kOffHyperboloid) return;
    throw input_error(
        file_,
        fmt::format("{} lies off the hyperboloid: its first number is {:.6g} instead of {:.6g}",
                    row_name(model_, row), point[0], std::sqrt(needed)),
        "geometry=lorentz needs the time coordinate first: sqrt(1 + the others' squares)");
  }

  void check_variances(Row row, Point point) const {
    const double least = std::ranges::min(point.subspan(point.size() / 2));
    if (least >= 0) return;
    throw input_error(
        file_, fmt::format("{} has the negative variance {:.6g}", row_name(model_, row), least),
        fmt::format("with geometry={} a row holds means, and then variances\n"
                    "if these are log-variances, take their exponentials",
                    name_));
  }

  void check_density(Row row, Point point) const {
    check_variances(row, point);
    const double least = std::ranges::min(point.subspan(point.size() / 2));
    const double greatest = std::ranges::max(point, {}, [](double x) { return std::abs(x); });
    if (least < 1 / kGaussianRange) {
      throw input_error(file_,
                        fmt::format("{} has the variance {:.6g}", row_name(model_, row), least),
                        fmt::format("geometry={} divides by the variances, so needs {:g} or more\n"
                                    "geometry=gaussian takes any",
                                    name_, 1 / kGaussianRange));
    }
    if (std::abs(greatest) <= kGaussianRange) return;
    throw input_error(file_,
                      fmt::format("{} has the number {:.6g}", row_name(model_, row), greatest),
                      fmt::format("geometry={} takes none beyond {:g}", name_, kGaussianRange));
  }

  std::string_view name_;
  Domain domain_;
  const Model& model_;
  std::filesystem::path file_;
};

class CheckedModel final : public Model {
 public:
  CheckedModel(Geometry geometry, std::unique_ptr<Model> model, const std::filesystem::path& file)
      : model_(std::move(model)), checks_(geometry, *model_, file) {
    checks_.check_shape();
  }

  std::uint64_t scratch_bytes(std::size_t /*selected_rows*/) const override {
    return model_->scratch_bytes(rows());
  }

  void select(std::span<const Row> /*wanted*/) override {
    std::vector<Row> all(rows());
    std::iota(all.begin(), all.end(), 0);
    model_->select(all);
    checks_.check_rows();
  }

  std::string format() const override { return model_->format(); }
  std::size_t rows() const override { return model_->rows(); }
  std::size_t dim() const override { return model_->dim(); }
  Precision precision() const override { return model_->precision(); }
  std::string_view word(Row row) const override { return model_->word(row); }
  const MatrixView* matrix() const override { return model_->matrix(); }
  std::span<const std::uint64_t> counts() const override { return model_->counts(); }
  std::vector<std::string> notes() const override { return model_->notes(); }
  std::vector<std::string> warnings() const override { return model_->warnings(); }
  std::uint64_t fingerprint() const override { return model_->fingerprint(); }
  bool is_sparse() const override { return model_->is_sparse(); }
  void read(std::span<const Row> wanted, std::span<float> out) const override {
    model_->read(wanted, out);
  }
  void read(std::span<const Row> wanted, std::span<double> out) const override {
    model_->read(wanted, out);
  }
  std::optional<NumberType> stored_type() const override { return model_->stored_type(); }
  void gather(std::span<const Row> wanted, std::span<std::byte> out) const override {
    model_->gather(wanted, out);
  }
  void read_sparse(std::span<const Row> wanted, std::span<SparseRow> out) const override {
    model_->read_sparse(wanted, out);
  }

 private:
  std::unique_ptr<Model> model_;
  Checks checks_;
};

}  // namespace

std::unique_ptr<Model> with_geometry_checks(Geometry geometry, std::unique_ptr<Model> model,
                                            const std::filesystem::path& file) {
  if (is_given(geometry)) return given_model(geometry, std::move(model), file);
  if (traits_of(geometry).domain == Domain::any) return model;
  return std::make_unique<CheckedModel>(geometry, std::move(model), file);
}

}  // namespace rsa::models
