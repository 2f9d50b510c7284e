#pragma once

#include <functional>
#include <set>

#include "residency/entry.hpp"

namespace tandem::detail {

/// Writes the trace that `replay` reads.
class UseRecorder {
 public:
  explicit UseRecorder(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  /// `room` is what the budget leaves for evictable buffers.
  void use(std::span<const Use> uses, Bytes room);
  void write(const Entry& entry, Bytes room);
  void discard(const Entry& entry);
  void drop(const Entry& entry);
  void end_frame(Bytes room);

 private:
  void declare(const Entry& entry);
  void state_budget(Bytes room);

  std::function<void(std::string_view)> write_;
  std::set<BufferId> declared_;
  std::optional<Bytes> room_;
};

}  // namespace tandem::detail
