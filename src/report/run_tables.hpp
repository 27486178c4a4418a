#pragma once

// What a report says of how its result was made.

#include <string>

#include "report/analysis/summary_tables.hpp"

namespace rsa::report {

std::string samples_sentence(const BucketResult& bucket);
SummaryTable settings_table(const Result& result);
SummaryTable inputs_table(const Result& result);

}  // namespace rsa::report
