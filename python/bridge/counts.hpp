#pragma once

// For _count.py.

#include "bridge/tasks.hpp"

namespace rsa::python {

Message count_task(const Call& call);
Message read_tokens_task(const Call& call);

}  // namespace rsa::python
