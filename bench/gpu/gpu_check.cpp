// Checks and times the CUDA engine with nothing but CUDA. See bench/gpu_check.sh.

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "stage_case.hpp"

namespace rsa::bench {
namespace {

bool check_accuracy(std::size_t words) {
  const bool samples = check_samples(words);
  const bool rows = check_rows(words);
  const bool pool = check_whole_pool(3 * words);
  return check_analogies(words) && samples && rows && pool;
}

void time_stages(const std::string& prefix) {
  std::printf("%-40s %s\n", "stage, 1000 words", "microseconds per RSM");
  for (const StageCase& stage : gpu_stage_cases()) {
    if (!stage.name.starts_with(prefix)) continue;
    std::printf("%-40s %8.1f\n", stage.name.c_str(), 1e6 * median_of(9, stage.prepare()));
  }
}

int run(std::vector<std::string> arguments) {
  const gpu::Devices devices = gpu::find_devices();
  if (devices.names.empty()) throw std::runtime_error(devices.why_none);
  std::printf("\n%s\n", devices.names[0].c_str());
  arguments.resize(2);
  const std::string& task = arguments[0];
  const std::string& value = arguments[1];
  if (task == "accuracy" && !value.empty()) return check_accuracy(std::stoul(value)) ? 0 : 1;
  if (task == "rows" && !value.empty()) return check_rows(std::stoul(value)) ? 0 : 1;
  if (task == "extremes" || task == "small-extremes")
    return check_extremes(task != "extremes") ? 0 : 1;
  if (task == "stages") {
    time_stages(value);
  } else if ((task == "jobs" || task == "small-jobs") && !value.empty()) {
    time_jobs(value, task == "small-jobs");
  } else {
    throw std::runtime_error(
        "use: accuracy WORDS | rows WORDS | [small-]extremes | stages [PREFIX] | [small-]jobs "
        "FOLDER");
  }
  return 0;
}

}  // namespace
}  // namespace rsa::bench

int main(int argc, char** argv) {
  try {
    return rsa::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpu_check: %s\n", error.what());
    return 1;
  }
}
