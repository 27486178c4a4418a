#include "formats/results/labelled_group.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <vector>

namespace rsa {
namespace {

using hdf5::check;
using hdf5::Id;

// No lengths make a scalar.
Id space_of(const std::vector<hsize_t>& lengths) {
  return Id(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
}

std::vector<const char*> c_strings(std::span<const std::string> texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), [](const auto& text) { return text.c_str(); });
  return pointers;
}

void write_attribute(hid_t owner, const char* name, hid_t type, const std::vector<hsize_t>& lengths,
                     const void* values) {
  Id attribute(H5Acreate2(owner, name, type, space_of(lengths), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, values));
  attribute.close();
}

}  // namespace

LabelledGroup::LabelledGroup(hid_t file) : group_(H5Gopen2(file, "/", H5P_DEFAULT)) {}

LabelledGroup::LabelledGroup(const LabelledGroup& parent, const std::string& name) {
  const Id link(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_char_encoding(link, H5T_CSET_UTF8));
  group_ = Id(H5Gcreate2(parent.group_, name.c_str(), link, H5P_DEFAULT, H5P_DEFAULT));
}

void LabelledGroup::attribute(const char* name, const Attribute& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    write_attribute(group_, name, H5T_NATIVE_INT64, {}, whole);
  } else if (const auto* natural = std::get_if<std::uint64_t>(&value)) {
    write_attribute(group_, name, H5T_NATIVE_UINT64, {}, natural);
  } else if (const auto* real = std::get_if<double>(&value)) {
    write_attribute(group_, name, H5T_NATIVE_DOUBLE, {}, real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    write_attribute(group_, name, text_type_, {}, c_strings({text, 1}).data());
  } else {
    const auto& all = std::get<std::vector<std::string>>(value);
    write_attribute(group_, name, text_type_, {all.size()}, c_strings(all).data());
  }
}

LabelledGroup::Axis LabelledGroup::labelled_axis(const char* name,
                                                 std::span<const std::string> labels) {
  return axis(name, text_type_, labels.size(), c_strings(labels).data());
}

LabelledGroup::Axis LabelledGroup::numbered_axis(const char* name,
                                                 std::span<const std::size_t> numbers) {
  const std::vector<std::int64_t> labels(numbers.begin(), numbers.end());
  return axis(name, H5T_NATIVE_INT64, labels.size(), labels.data());
}

void LabelledGroup::numbers(const char* name, Axes axes, std::span<const double> values) {
  Id data = dataset(name, H5T_NATIVE_DOUBLE, axes);
  check(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  data.close();
}

void LabelledGroup::floats(const char* name, Axes axes, std::span<const float> values,
                           const std::string& coordinates) {
  Id data = dataset(name, H5T_NATIVE_FLOAT, axes);
  check(H5Dwrite(data, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  if (!coordinates.empty()) {
    write_attribute(data, "coordinates", text_type_, {}, c_strings({&coordinates, 1}).data());
  }
  data.close();
}

void LabelledGroup::texts(const char* name, Axis axis, std::span<const std::string> values) {
  Id data = dataset(name, text_type_, {axis});
  check(H5Dwrite(data, text_type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, c_strings(values).data()));
  data.close();
}

void LabelledGroup::text_table(const char* name, Axis rows, Axis columns,
                               std::span<const std::string> texts,
                               std::span<const std::uint32_t> ids) {
  Id data = dataset(name, text_type_, {rows, columns});
  const Id table_space(H5Dget_space(data));
  const hsize_t rows_at_once = 1 + 16384 / columns.length;
  for (hsize_t row = 0; row < rows.length; row += rows_at_once) {
    const std::vector<hsize_t> start = {row, 0};
    const std::vector<hsize_t> extent = {std::min<hsize_t>(rows_at_once, rows.length - row),
                                         columns.length};
    std::vector<const char*> cells(extent[0] * extent[1]);
    std::ranges::transform(ids.subspan(row * columns.length, cells.size()), cells.begin(),
                           [&](std::uint32_t id) { return texts[id].c_str(); });
    check(H5Sselect_hyperslab(table_space, H5S_SELECT_SET, start.data(), nullptr, extent.data(),
                              nullptr));
    check(H5Dwrite(data, text_type_, space_of(extent), table_space, H5P_DEFAULT, cells.data()));
  }
  data.close();
}

// An axis that has no scale yet is the dataset's own.
Id LabelledGroup::dataset(const char* name, hid_t type, Axes axes) const {
  std::vector<hsize_t> lengths;
  for (const Axis& axis : axes) lengths.push_back(axis.length);
  // Without times of creation, one command gives one file, byte for byte.
  const Id creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(creation, false));
  Id data(H5Dcreate2(group_, name, type, space_of(lengths), H5P_DEFAULT, creation, H5P_DEFAULT));
  unsigned position = 0;
  for (const Axis& axis : axes) {
    const auto scale = scales_.find(axis.name);
    check(scale == scales_.end() ? H5DSset_scale(data, name)
                                 : H5DSattach_scale(data, scale->second, position++));
  }
  return data;
}

LabelledGroup::Axis LabelledGroup::axis(const char* name, hid_t type, std::size_t length,
                                        const void* labels) {
  const Axis made = {name, length};
  Id scale = dataset(name, type, {made});
  check(H5Dwrite(scale, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, labels));
  scales_.emplace(name, std::move(scale));
  return made;
}

}  // namespace rsa
