#pragma once

#include <span>
#include <string>

#include "overlay/costs.hpp"

namespace tandem::engine {

/// Lists the costs of a frame, in the order that the user chooses. At first only the top few are shown.
class CostTable {
 public:
  /// `costs` must have the dearest first.
  void draw(std::span<const Cost> costs);

  /// The name in the first row when it was last drawn.
  const std::string& first_name() const { return first_name_; }

 private:
  bool shows_all_ = false;
  std::string first_name_;
};

/// Returns words such as "kernel 'advect'" or "restores".
std::string subject_of(const Cost& cost);

}  // namespace tandem::engine
