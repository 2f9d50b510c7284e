#pragma once

#include <optional>

#include "gpu/extremes.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// Follows the extent of what an array holds. In a window it waits for the device only in the first frame,
/// and then searches it every so many frames. A picture that may be saved always waits.
class ExtentWatch {
 public:
  std::optional<ValueRange> update(const ViewContext& context, const Array& array, const Count& count,
                                   ExtremesSearch::Of subject);

 private:
  bool has_searched_ = false;
  ExtremesSearch search_;
  int frames_to_next_ = 0;
  std::optional<ValueRange> extent_;
};

}  // namespace tandem::engine
