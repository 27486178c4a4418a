#pragma once

#include <algorithm>
#include <span>

namespace rsa::kernels {

/// From 1 to 65,535 jobs of differing sizes, and a copy of them on the card.
template <class Job>
struct Jobs {
  std::span<const Job> on_host;
  const Job* on_card = nullptr;

  unsigned count() const { return static_cast<unsigned>(on_host.size()); }

  template <class Size>
  unsigned greatest(Size size) const {
    unsigned found = 0;
    for (const Job& job : on_host) found = std::max<unsigned>(found, size(job));
    return found;
  }
};

}  // namespace rsa::kernels
