#pragma once

#include <string>

#include "report/analysis/factors.hpp"

namespace rsa {

/// Every figure, one to a row, under the header result,factor,unit,a,b,n,value,df,p,p_bonferroni.
std::string factors_csv(const FactorAnalysis& analysis);

}  // namespace rsa
