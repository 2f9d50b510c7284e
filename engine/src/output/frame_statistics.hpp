#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include <tandem/compute/detail/journal.hpp>

namespace tandem::engine {

/// Estimates percentiles of frame times to within 0.1%, with a histogram whose size does not grow with the
/// run.
class FrameStatistics {
 public:
  void add(Milliseconds time) {
    Bucket& bucket = buckets_[std::lround(1000.0 * std::log(std::max(time.count(), 1e-6)))];
    bucket.longest = std::max(bucket.longest, time);
    ++bucket.count;
    ++count_;
  }

  std::uint64_t count() const { return count_; }

  /// Returns the time that the fraction `share` of the frames did not exceed, or zero if there were no
  /// frames.
  Milliseconds percentile(double share) const {
    std::uint64_t seen = 0;
    for (const auto& [key, bucket] : buckets_) {
      seen += bucket.count;
      if (static_cast<double>(seen) >= share * static_cast<double>(count_)) return bucket.longest;
    }
    return {};
  }

 private:
  struct Bucket {
    std::uint64_t count = 0;
    Milliseconds longest{};
  };

  std::map<long, Bucket> buckets_;
  std::uint64_t count_ = 0;
};

}  // namespace tandem::engine
