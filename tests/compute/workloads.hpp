#pragma once

#include <span>
#include <string>
#include <vector>

#include <tandem/core/bytes.hpp>

namespace tandem::test {

/// A synthetic frame loop, for judging an eviction policy.
struct Workload {
  struct Use {
    std::size_t buffer = 0;
    bool overwrites = false;
  };

  Bytes budget = 0;
  std::vector<Bytes> sizes;
  std::vector<std::vector<Use>> launches;

  std::string trace() const;
  /// What a policy uploads that knows the future and evicts the buffer whose next use is furthest.
  Bytes clairvoyant_uploads() const;
};

struct WorkloadKind {
  const char* name;
  /// Sizes, counts and the budget all vary with the seed.
  Workload (*make)(unsigned seed);
  /// The bound on uploads, as a multiple of the clairvoyant policy's or of LRU's.
  double at_most;
  bool against_lru = false;
};

std::vector<WorkloadKind> workload_kinds();

}  // namespace tandem::test
