#pragma once

#include "memory/residency.hpp"

namespace tandem::detail {

/// A command that another layer has queued and not waited for, though the kernels behind it need it: an
/// acquire. If it fails, they compute from nothing. So while this lives, the device is lost as soon as such a
/// kernel is seen to have ended, before its results can reach the host.
class UnconfirmedAcquire {
 public:
  /// `action` names the command in errors.
  UnconfirmedAcquire(Residency& residency, cl_event event, std::string action);
  ~UnconfirmedAcquire() { residency_.timeline().guard({}); }
  UnconfirmedAcquire(const UnconfirmedAcquire&) = delete;
  UnconfirmedAcquire& operator=(const UnconfirmedAcquire&) = delete;

  /// The managed buffers that have been written behind it.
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
