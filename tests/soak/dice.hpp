#pragma once

#include <cstdint>
#include <random>

namespace soak {

/// Random choices that a seed repeats with any standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  template <class Integer>
  Integer between(Integer low, Integer high) {
    return low + static_cast<Integer>(engine_() % (static_cast<std::uint64_t>(high - low) + 1));
  }
  bool one_in(unsigned chances) { return engine_() % chances == 0; }
  std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace soak
