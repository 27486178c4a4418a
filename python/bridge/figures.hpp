#pragma once

#include "bridge/tasks.hpp"
#include "rsa/result.hpp"

namespace rsa::python {

/// What _plot.py draws for the request's figure, bucket and options. Throws InputError.
Message figure_data(const Result& result, const Call& call);

}  // namespace rsa::python
