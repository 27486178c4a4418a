#include "formats/results/bucket_values.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "formats/results/target_values.hpp"
#include "io/delimited.hpp"
#include "space/geometry.hpp"

namespace rsa {
namespace {

using Field = std::vector<double> BucketResult::*;

// Null for those in BucketResult::other_measures, where every new measure goes.
Field field_of(std::string_view measure) {
  constexpr std::pair<std::string_view, Field> kFields[] = {
      {"spearman", &BucketResult::spearman},
      {"pearson", &BucketResult::pearson},
      {"kendall", &BucketResult::kendall},
      {"rho_a", &BucketResult::rho_a},
      {"cka", &BucketResult::cka},
      {"knn", &BucketResult::knn},
      {"spearman_partial", &BucketResult::spearman_partial},
      {"spearman_p", &BucketResult::spearman_p},
      {"spearman_bound", &BucketResult::spearman_bound},
  };
  for (const auto& [name, field] : kFields) {
    if (name == measure) return field;
  }
  return nullptr;
}

}  // namespace

const std::vector<double>& values_in(const BucketResult& bucket, std::string_view measure) {
  static const std::vector<double> kNone;
  if (const Field field = field_of(measure)) return bucket.*field;
  const auto found = bucket.other_measures.find(measure);
  return found == bucket.other_measures.end() ? kNone : found->second;
}

std::vector<double>& values_in(BucketResult& bucket, std::string_view measure) {
  const Field field = field_of(measure);
  return field != nullptr ? bucket.*field : bucket.other_measures[std::string(measure)];
}

std::vector<std::string> measure_names(std::span<const std::string> lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    Record record;
    split_record(list, {}, record);
    for (const std::string_view name : record.fields) {
      if (!name.empty()) names.push_back(lowercase(name));
    }
  }
  return names;
}

std::vector<std::string> stored_measures(const Method& method) {
  std::vector<std::string> names = {"spearman"};
  names.insert(names.end(), method.measures.begin(), method.measures.end());
  return names;
}

bool has_other_geometry(const Method& method) {
  return std::ranges::any_of(method.geometries, [](const std::string& geometry) {
    return geometry != to_string(Geometry::cosine);
  });
}

std::size_t word_values(const Result& study, std::size_t words) {
  return study.method.per_word ? words * pair_count(study.models.size()) : 0;
}

std::uint64_t sample_bytes(const Result& study, std::size_t words) {
  const std::size_t cells = study.models.size() * study.models.size();
  return stored_measures(study.method).size() * cells * sizeof(double) +
         word_values(study, words) * sizeof(float) + target_shape(study).sample_bytes();
}

void make_room(const Result& study, BucketResult& bucket, std::size_t samples) {
  for (const std::string& measure : stored_measures(study.method)) {
    values_in(bucket, measure).resize(samples * study.models.size() * study.models.size());
  }
  bucket.word_spearman.resize(samples * word_values(study, bucket.samples.sample_size));
  target_shape(study).for_each_field(
      [&](auto field, std::size_t count) { (bucket.*field).resize(samples * count); });
}

void copy_sample(const Result& study, const BucketResult& from, std::size_t sample,
                 BucketResult& to, std::size_t place) {
  const auto copy = [&](const auto& values, auto& into, std::size_t count) {
    std::copy_n(values.data() + sample * count, count, into.data() + place * count);
  };
  for (const std::string& measure : stored_measures(study.method)) {
    copy(values_in(from, measure), values_in(to, measure),
         study.models.size() * study.models.size());
  }
  copy(from.word_spearman, to.word_spearman, word_values(study, to.samples.sample_size));
  target_shape(study).for_each_field(
      [&](auto field, std::size_t count) { copy(from.*field, to.*field, count); });
}

}  // namespace rsa
