#pragma once

#include "residency/residency.hpp"

namespace tandem::detail {

/// Brings the buffers of one operation to the device, and holds them there until it is destroyed.
class WorkingSet {
 public:
  enum class Purpose {
    operation,  ///< A launch, copy or the like, whose buffers count towards the floor as a working set.
    pin,        ///< A pin or lease. The floor will count the buffers as fixed, and must not count them twice.
  };

  /// `uses` lists each buffer once, none of them empty, and must outlive this. Throws `over_budget`, before
  /// anything has moved, if they cannot fit together. No contents change until `commit`.
  WorkingSet(Residency& residency, std::span<const Use> uses, const std::string& subject,
             Purpose purpose = Purpose::operation);
  ~WorkingSet() { release_all(); }
  WorkingSet(const WorkingSet&) = delete;
  WorkingSet& operator=(const WorkingSet&) = delete;

  /// Records that the operation has been queued on the kernel queue, and that `ticket` follows it.
  void commit(Ticket ticket);

 private:
  void account(const std::string& subject, Purpose purpose);
  void place(const std::string& subject);
  void release_all() noexcept;

  Residency& residency_;
  std::span<const Use> uses_;
};

/// Adds a use to a list, or merges it with an earlier use of the same buffer. Skips an empty buffer.
void add_use(std::vector<Use>& uses, Entry& entry, Access access);

}  // namespace tandem::detail
