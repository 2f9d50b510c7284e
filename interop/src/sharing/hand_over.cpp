#include "sharing/hand_over.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::detail {

void HandOver::note_needed_by_cl(SharedEntry& entry) {
  entry.last_needed = status_.hand_overs;
  if (!entry.is_left_out || !is_all_with_cl_) return;
  is_all_with_cl_ = false;
  ++misses_;
}

// One more object in an acquire costs a GPU about 10 us, and one more acquire as much as 40 objects. So a few
// idle objects are not worth the risk, and a second miss suggests that many more will follow.
void HandOver::choose_objects_to_leave_out() {
  constexpr std::uint64_t idle_hand_overs = 4;
  constexpr std::ptrdiff_t fewest_to_leave_out = 32;
  const auto is_idle = [&](const SharedEntry& entry) {
    return entry.link->is_in_place() && !entry.is_acquired && entry.last_needed &&
           status_.hand_overs - *entry.last_needed >= idle_hand_overs;
  };
  const bool leaves_out =
      misses_ < 2 && std::count_if(objects_.begin(), objects_.end(), is_idle) >= fewest_to_leave_out;
  for (SharedEntry& entry : objects_) entry.is_left_out = leaves_out && is_idle(entry);
}

void HandOver::hand_to_cl() {
  if (is_all_with_cl_) return;
  for (SharedEntry& entry : objects_) {
    if (entry.object.is_users()) check_storage_unchanged(entry.object);
    if (!entry.link) objects_.link(entry);
    if (!entry.last_needed) entry.last_needed = status_.hand_overs;
  }
  choose_objects_to_leave_out();
  std::vector<cl_mem> memories;
  for (const SharedEntry& entry : objects_) {
    if (entry.link->is_in_place() && !entry.is_acquired && !entry.is_left_out)
      memories.push_back(entry.link->memory());
  }
  // Without a barrier, what shaders have written is not ordered before a copy or before OpenCL's reads.
  if (std::exchange(gl_has_written_, false)) glMemoryBarrier(GL_ALL_BARRIER_BITS);
  if (!memories.empty()) {
    Transport& transport = *objects_.sharing_transport();
    {
      const Journal::Span waiting(journal_of(device_), Activity::wait);
      transport.wait_for_gl();
    }
    const Journal::Span span(journal_of(device_), Activity::hand_over,
                             "acquired the shared objects for kernels");
    confirm_acquire();
    transport.acquire(memories);
    // An object's first acquire is where drivers find out that they cannot share it, so that one is waited
    // for.
    if (objects_.take_has_new_links()) transport.confirm_acquire();
    if (cl_event event = transport.unconfirmed_acquire())
      watch_acquire(device_, event, "acquiring the shared objects");
    for (SharedEntry& entry : objects_) entry.is_acquired = entry.link->is_in_place() && !entry.is_left_out;
  }
  side_ = Side::cl;
  is_all_with_cl_ = true;
}

void HandOver::confirm_acquire() {
  const bool was_relied_on = std::exchange(relies_on_acquire_, false);
  try {
    if (Transport* transport = objects_.sharing_transport()) transport->confirm_acquire();
  } catch (const TransportFailure&) {
    failed_acquire_ = {was_relied_on, stop_watching_acquire(device_, was_relied_on)};
    for (SharedEntry& entry : objects_) entry.is_acquired = false;
    throw;
  }
  stop_watching_acquire(device_, false);
}

void HandOver::hand_to_gl() {
  if (side_ == Side::gl) return;
  std::vector<cl_mem> memories;
  memories.reserve(objects_.size());
  for (const SharedEntry& entry : objects_) {
    if (entry.is_acquired) memories.push_back(entry.link->memory());
  }
  if (!memories.empty()) {
    const Journal::Span span(journal_of(device_), Activity::hand_over, "released the shared objects to GL");
    // Any wait before the release is queued would leave the card idle, and cost a third of a hand-over.
    objects_.sharing_transport()->start_release(memories);
    {
      const Journal::Span waiting_for_kernels(journal_of(device_), Activity::wait);
      objects_.sharing_transport()->await_release();
    }
    // A card takes about 0.1 ms to turn from OpenCL's work to GL's. It does so now, while the host goes on.
    glFlush();
    confirm_acquire();
    for (SharedEntry& entry : objects_) {
      if (!std::exchange(entry.is_acquired, false) || entry.newer_in_cl.empty()) continue;
      entry.newer_in_cl.clear();
      entry.link->tell_gl_of_change();
    }
  }
  side_ = Side::gl;
  is_all_with_cl_ = false;
  misses_ = 0;
  ++status_.hand_overs;
}

void HandOver::refresh_cl(SharedEntry& entry, ByteRange range) {
  for (const ByteRange part : entry.newer_in_gl.within(range)) {
    const Journal::Span span(journal_of(device_), Activity::hand_over,
                             fmt::format("copied '{}' to OpenCL", entry.object.label), part.size);
    confirm_acquire();
    entry.link->copy_to_cl(part);
    entry.newer_in_gl.remove(part);
    status_.copied_to_cl += part.size;
  }
}

void HandOver::refresh_gl(SharedEntry& entry, ByteRange range) {
  const std::vector<ByteRange> parts = entry.newer_in_cl.within(range);
  if (parts.empty()) return;
  if (entry.object.is_users()) check_storage_unchanged(entry.object);
  for (const ByteRange part : parts) {
    // Waiting first would leave the card idle for about as long as a small copy takes. So the first one is
    // queued behind the kernels, and counts as part of the wait for them.
    const bool joins_wait = std::exchange(has_new_writes_, false) && part.size <= 256 * kib;
    if (!joins_wait) wait_for_kernels();
    const Journal::Span span(journal_of(device_), Activity::hand_over,
                             fmt::format("copied '{}' to GL", entry.object.label), part.size);
    const Journal::Span counted_as(journal_of(device_), joins_wait ? Activity::wait : Activity::hand_over);
    confirm_acquire();
    entry.link->copy_to_gl(part);
    entry.newer_in_cl.remove(part);
    status_.copied_to_gl += part.size;
  }
}

// The copy that follows would wait for the kernels anyway, and report any failure. Waiting here keeps a slow
// kernel from showing in the journal as a slow hand-over.
void HandOver::wait_for_kernels() {
  const Journal::Span waiting(journal_of(device_), Activity::wait);
  clFinish(device_.queue());
}

void HandOver::note_cl_use(SharedEntry& entry, Access access, ByteRange range) {
  relies_on_acquire_ |= entry.is_acquired;
  if (access == Access::read) return;
  ++entry.version;
  entry.unverified.reset();
  has_new_writes_ = true;
  entry.newer_in_cl.add(range);
  entry.newer_in_gl.remove(range);
}

void HandOver::note_gl_use(SharedEntry& entry, Access access, ByteRange range) {
  if (access == Access::read) return;
  ++entry.version;
  entry.unverified.reset();
  entry.newer_in_cl.remove(range);
  if (entry.link && !entry.link->is_in_place()) entry.newer_in_gl.add(range);
  gl_has_written_ = true;
}

}  // namespace tandem::detail
