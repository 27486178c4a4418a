#pragma once

#include <string_view>

#include "rsa/error.hpp"
#include "rsa/observer.hpp"
#include "rsa/options.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// Compares every pair of models on every sample, and writes the result to `options.out` if that
/// is set: whole, or not at all. Throws InputError or RunError.
Result run_study(const StudyOptions& options, Observer& observer);

/// A dry run: checks all that run_study would, reads every sampled vector, and notes the plan with
/// the memory and disk that it needs. Compares nothing and leaves no file. Throws likewise.
void check_study(const StudyOptions& options, Observer& observer);

/// The library's version, such as "1.2.0".
std::string_view version();

}  // namespace rsa
