#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include <tandem/compute/device.hpp>
#include <tandem/core/error.hpp>
#include <tandem/engine/view.hpp>

namespace tandem::engine {

struct KernelCall;

/// Finds counts and indices beyond a view's arrays, which only the device can see. A check is queued with the
/// view's kernels, and its result is kept until it has been looked at, even if the view has gone by then.
/// A check is not repeated while nothing can have changed what it looked at.
class LimitChecks {
 public:
  /// Does nothing for a count on the host. `view` is the view's type, such as "Mesh".
  void check_count(const ViewContext& context, const std::string& view, const Count& count,
                   std::size_t capacity);
  /// The same for a count of instances, which only GL limits.
  void check_instances(const ViewContext& context, const std::string& view, const Count& count);
  /// Checks the first `length` of `indices`, or fewer if the count is on the device. `packed` holds them with
  /// nothing in between.
  void check_indices(const ViewContext& context, const std::string& view, const Array& indices,
                     const Arg& packed, std::size_t length, const Count& count, const Array& positions);
  /// Checks that the offsets of Lines never fall, and lie within its `vertices`.
  void check_offsets(const ViewContext& context, const Array& offsets, const Arg& packed,
                     std::size_t vertices);

  /// Throws `invalid_argument` for the first fault among the checks that have finished.
  void poll();
  /// Does the same for all checks. It waits for the device if there are any.
  void finish();

 private:
  struct Pending {
    Readback<std::uint32_t> found;
    /// Makes the error for the count or index that was found.
    std::function<Error(std::uint32_t)> error;
  };

  /// Adds the findings to `call` as its last argument, and queues it. It returns them, or nothing if the
  /// view's last check of this name still holds.
  std::optional<Readback<std::uint32_t>> launch(const ViewContext& context, const std::string& name,
                                                KernelCall call) const;
  void look_at_oldest();

  std::deque<Pending> pending_;
  std::size_t faults_ = 0;
};

}  // namespace tandem::engine
