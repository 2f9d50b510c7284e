#pragma once

#include "memory/residency.hpp"

namespace tandem::detail {

/// The buffers that one operation needs, all on the device and held there while this lives.
class WorkingSet {
 public:
  /// Whether the buffers are about to be pinned or leased. The floor then counts them as that, and not twice.
  enum class Lasting { no, yes };

  /// `uses` lists each buffer once, none of them empty, and must outlive this. Throws `over_budget`, before
  /// anything has moved, if they cannot fit together. No contents change until `commit`.
  WorkingSet(Residency& residency, std::span<const Use> uses, const std::string& subject,
             Lasting lasting = Lasting::no);
  ~WorkingSet() { release_all(); }
  WorkingSet(const WorkingSet&) = delete;
  WorkingSet& operator=(const WorkingSet&) = delete;

  /// The operation has been queued on the kernel queue, and `ticket` follows it.
  void commit(Ticket ticket);

 private:
  void account(const std::string& subject, Lasting lasting);
  void place(const std::string& subject);
  void release_all() noexcept;

  Residency& residency_;
  std::span<const Use> uses_;
};

/// Adds a use to a list, or merges it with an earlier use of the same buffer. Skips an empty buffer.
void add_use(std::vector<Use>& uses, Entry& entry, Access access);

}  // namespace tandem::detail
