#include "runtime/unconfirmed_acquire.hpp"

#include <fmt/ranges.h>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

UnconfirmedAcquire::UnconfirmedAcquire(Residency& residency, cl_event event, std::string action)
    : residency_(residency),
      command_{.event = ClEvent::retain(event)},
      action_(std::move(action)),
      earlier_writes_(residency.writes()) {
  residency.timeline().guard([this] { check(); });
}

void UnconfirmedAcquire::check() {
  if (!status_) status_ = residency_.driver().poll(command_);
  if (!status_ || *status_ == CL_COMPLETE) return;
  const std::vector<std::string> names = dependents();
  if (names.empty()) return;
  residency_.driver().lose(
      make_error(ErrorCode::contents_lost, names.front(),
                 "{} ended with {} after kernels had run behind it, so the contents of '{}' are lost. "
                 "Restart the program; if it happens again, use the transport host-copy.",
                 action_, cl_status_name(*status_), fmt::join(names, "', '")));
}

}  // namespace tandem::detail
