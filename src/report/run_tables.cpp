#include "report/run_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"

namespace rsa::report {

std::string samples_sentence(const BucketResult& bucket) {
  const Samples& samples = bucket.samples;
  if (!bucket.spearman_bound.empty()) {
    return fmt::format("The whole pool of {} ({}), as one sample.",
                       counted(samples.pool_size, "word"), samples.pool);
  }
  const std::string drawn = fmt::format("{} of {}", counted(samples.count(), "sample"),
                                        counted(samples.sample_size, "word"));
  const char* overlap = samples.count() == 1       ? ""
                        : samples_overlap(samples) ? " The samples overlap."
                                                   : " No word is in two samples.";
  if (samples.sampling == Sampling::given) {
    // Their pool_size is the number of words in them, whatever they were once drawn from.
    return fmt::format("{}, given ({}), with {} in all.{}", drawn, samples.pool,
                       counted(samples.pool_size, "different word"), overlap);
  }
  return fmt::format("{} from a pool of {} ({}).{}", drawn, samples.pool_size, samples.pool,
                     overlap);
}

SummaryTable settings_table(const Result& result) {
  const Provenance& run = result.provenance;
  SummaryTable table = {
      "Settings",
      "ll",
      {"setting", "value", "version", "rsa-gpu " + run.program_version, "device", run.device,
       "seed", std::to_string(run.seed), "lower-cased", run.lowercase ? "yes" : "no",
       "shared words", std::to_string(result.shared_words)}};
  const auto add = [&](const char* setting, const std::string& value) {
    table.cells.insert(table.cells.end(), {setting, value});
  };
  const Method& method = result.method;
  if (method.neighbours > 0) add("neighbours", std::to_string(method.neighbours));
  if (method.permutations > 0) add("permutations", std::to_string(method.permutations));
  if (method.bootstrap > 0) add("bootstrap", std::to_string(method.bootstrap));
  if (!method.target.empty()) add("target", method.target);
  if (!method.control.empty()) add("control", method.control);
  if (has_other_geometry(method)) {
    for (std::size_t i = 0; i < method.geometries.size(); ++i) {
      add("geometry", fmt::format("{}: {}", result.models[i], method.geometries[i]));
    }
  }
  return table;
}

SummaryTable inputs_table(const Result& result) {
  SummaryTable table = {"Models and other inputs",
                        "rllr",
                        {"no.", "model", "file", "fingerprint"},
                        "A fingerprint is a hash of the content, and the same for a copy."};
  const std::vector<InputFile>& inputs = result.provenance.inputs;
  for (std::size_t i = 0; i < std::max(inputs.size(), result.models.size()); ++i) {
    const bool is_model = i < result.models.size();
    const bool is_known = i < inputs.size();
    table.cells.insert(table.cells.end(),
                       {is_model ? std::to_string(i + 1) : "", is_model ? result.models[i] : "",
                        is_known ? inputs[i].path : "",
                        is_known ? fmt::format("{:016x}", inputs[i].fingerprint) : ""});
  }
  return table;
}

}  // namespace rsa::report
