#pragma once

#include "residency/residency.hpp"

namespace tandem::detail {

/// An acquire of shared objects that has been queued and not waited for, although the kernels behind it
/// depend on it. If it fails, those kernels compute from garbage. So while this object lives, the acquire is
/// checked whenever a kernel is seen to have ended. If it has failed, the device is declared lost before a
/// wrong result can reach the host.
class UnconfirmedAcquire {
 public:
  /// `action` names the command in errors.
  UnconfirmedAcquire(Residency& residency, cl_event event, std::string action);
  ~UnconfirmedAcquire() { residency_.timeline().guard({}); }
  UnconfirmedAcquire(const UnconfirmedAcquire&) = delete;
  UnconfirmedAcquire& operator=(const UnconfirmedAcquire&) = delete;

  /// The names of the managed buffers that have been written since the acquire was queued.
  std::vector<std::string> dependents() const { return residency_.written_since(earlier_writes_); }

 private:
  void check();

  Residency& residency_;
  Command command_;
  std::optional<cl_int> status_;
  std::string action_;
  std::uint64_t earlier_writes_;
};

}  // namespace tandem::detail
