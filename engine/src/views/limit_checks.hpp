#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>

#include <tandem/compute/device.hpp>
#include <tandem/core/error.hpp>
#include <tandem/engine/array.hpp>

namespace tandem::engine {

struct StagedArray;
struct ViewContext;

/// Finds counts and indices beyond a view's arrays, which only the device can see. A check is queued with the
/// view's kernels, and its result is kept until it has been looked at, even if the view has gone by then.
class LimitChecks {
 public:
  /// Does nothing for a count on the host. `view` is the view's type, such as "Mesh".
  void check_count(const ViewContext& context, const std::string& view, const Count& count,
                   std::size_t capacity);
  /// Checks those of `indices` that are drawn: `length`, or fewer by a count on the device.
  void check_indices(const ViewContext& context, const std::string& view, const Array& indices,
                     const StagedArray& staged, std::size_t length, const Count& count,
                     const Array& positions);

  /// Throws `invalid_argument` for the first fault among the checks that have finished.
  void poll();
  /// The same among all checks. It waits for the device if there are any.
  void finish();

 private:
  struct Pending {
    Readback<std::uint32_t> found;
    /// The error for a number that was found.
    std::function<Error(std::uint32_t)> error;
  };

  void settle_oldest();

  std::deque<Pending> pending_;
};

}  // namespace tandem::engine
