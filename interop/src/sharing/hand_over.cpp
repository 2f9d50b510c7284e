// Moving the shared objects between the two sides.

#include <glad/gl.h>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "sharing/exchange.hpp"

namespace tandem::detail {
namespace {

void check_not_lost(const SharedEntry& entry) {
  if (!entry.is_lost) return;
  throw make_error(ErrorCode::contents_lost, entry.object.label,
                   "the driver lost the contents of '{}' when sharing failed. Create it anew.",
                   entry.object.label);
}

}  // namespace

void Sharing::prepare_for_cl(SharedEntry& entry, Access access, ByteRange range) {
  check_not_lost(entry);
  if (scopes_in_use_ != 0) {
    throw make_error(ErrorCode::invalid_argument, entry.object.label,
                     "OpenCL cannot use '{}' while a GL scope is in use. End the scope first.",
                     entry.object.label);
  }
  if (is_all_with_cl_ && entry.newer_in_gl.empty() && !entry.unverified) return;
  check_gl_is_current(entry.object.label);
  verify_before_use(entry, Side::cl, access, range);
  try {
    hand_to_cl();
    if (access != Access::overwrite) refresh_cl(entry, range);
  } catch (const TransportFailure& failure) {
    downgrade(failure);
    // The launch will not prepare its earlier arguments again, and their memory has just been replaced.
    hand_to_cl();
    for (SharedEntry& each : entries_) refresh_cl(each, each.object.whole());
  }
}

void Sharing::prepare_for_host(SharedEntry& entry, ByteRange range) {
  prepare_for_cl(entry, Access::read, range);
  try {
    confirm_acquire();
  } catch (const TransportFailure& failure) {
    downgrade(failure);
  }
}

void Sharing::settle_links() {
  for (SharedEntry& entry : entries_) {
    if (transport_ && entry.carrier == transport_.get())
      prepare_for_cl(entry, Access::read, entry.object.whole());
    // A downgrade frees the entries that have been dropped, and this may be one.
    if (!transport_) return;
  }
}

void Sharing::note_cl_use(SharedEntry& entry, Access access, ByteRange range) {
  relies_on_acquire_ |= entry.is_acquired;
  if (access == Access::read) return;
  ++entry.version;
  entry.unverified.reset();
  entry.newer_in_cl.add(range);
  entry.newer_in_gl.remove(range);
}

void Sharing::use_in_gl(SharedEntry& entry, Access access, ByteRange range) {
  check_not_lost(entry);
  check_gl_is_current(entry.object.label);
  try {
    hand_to_gl();
    verify_before_use(entry, Side::gl, access, range);
    if (access != Access::overwrite) refresh_gl(entry, range);
  } catch (const TransportFailure& failure) {
    downgrade(failure);
    hand_to_gl();
    verify_before_use(entry, Side::gl, access, range);
    if (access != Access::overwrite) refresh_gl(entry, range);
  }
  // The kernels behind these contents have ended by now, and what a failed one left must not be drawn.
  detail::check_commands(*device_);
  if (access == Access::read) return;
  ++entry.version;
  entry.unverified.reset();
  entry.newer_in_cl.remove(range);
  if (entry.link && !entry.link->is_in_place()) entry.newer_in_gl.add(range);
  gl_has_written_ = true;
}

void Sharing::hand_to_cl() {
  if (is_all_with_cl_) return;
  collect();
  std::vector<cl_mem> objects;
  objects.reserve(entries_.size());
  for (SharedEntry& entry : entries_) {
    if (entry.object.is_users()) check_storage_unchanged(entry.object);
    if (!entry.link) link(entry);
    if (entry.link->is_in_place() && !entry.is_acquired) objects.push_back(entry.link->memory());
  }
  // What shaders have stored is not otherwise ordered before a copy, or before another API's reads.
  if (std::exchange(gl_has_written_, false)) glMemoryBarrier(GL_ALL_BARRIER_BITS);
  if (!objects.empty()) {
    {
      const Journal::Span waiting(detail::journal_of(*device_), Activity::wait);
      transport_->wait_for_gl();
    }
    const Journal::Span span(detail::journal_of(*device_), Activity::hand_over,
                             "acquired the shared objects for kernels");
    confirm_acquire();
    transport_->acquire(objects);
    // An object's first acquire is where drivers find out that they cannot share it, so that one is waited
    // for.
    if (std::exchange(has_new_links_, false)) transport_->confirm_acquire();
    if (cl_event event = transport_->unconfirmed_acquire())
      watch_acquire(*device_, event, "acquiring the shared objects");
    for (SharedEntry& entry : entries_) entry.is_acquired = entry.link->is_in_place();
  }
  side_ = Side::cl;
  is_all_with_cl_ = true;
}

void Sharing::confirm_acquire() {
  const bool was_relied_on = std::exchange(relies_on_acquire_, false);
  try {
    if (transport_) transport_->confirm_acquire();
  } catch (const TransportFailure&) {
    is_spoiled_ = was_relied_on;
    spoilt_buffers_ = stop_watching_acquire(*device_, is_spoiled_);
    for (SharedEntry& entry : entries_) entry.is_acquired = false;
    throw;
  }
  stop_watching_acquire(*device_, false);
}

void Sharing::hand_to_gl() {
  if (side_ == Side::gl) return;
  std::vector<cl_mem> objects;
  objects.reserve(entries_.size());
  for (const SharedEntry& entry : entries_) {
    if (entry.is_acquired) objects.push_back(entry.link->memory());
  }
  if (!objects.empty()) {
    const Journal::Span span(detail::journal_of(*device_), Activity::hand_over,
                             "released the shared objects to GL");
    // Any wait before the release is queued would leave the card idle, and cost a third of a hand-over.
    transport_->start_release(objects);
    {
      const Journal::Span waiting_for_kernels(detail::journal_of(*device_), Activity::wait);
      transport_->await_release();
    }
    confirm_acquire();
    for (SharedEntry& entry : entries_) {
      if (!std::exchange(entry.is_acquired, false) || entry.newer_in_cl.empty()) continue;
      entry.newer_in_cl.clear();
      entry.link->tell_gl_of_change();
    }
  }
  side_ = Side::gl;
  is_all_with_cl_ = false;
  ++status_.hand_overs;
}

void Sharing::refresh_cl(SharedEntry& entry, ByteRange range) {
  for (const ByteRange part : entry.newer_in_gl.within(range)) {
    const Journal::Span span(detail::journal_of(*device_), Activity::hand_over,
                             fmt::format("copied '{}' to OpenCL", entry.object.label), part.size);
    confirm_acquire();
    entry.link->copy_to_cl(part);
    entry.newer_in_gl.remove(part);
    status_.copied_to_cl += part.size;
  }
}

void Sharing::refresh_gl(SharedEntry& entry, ByteRange range) {
  const std::vector<ByteRange> parts = entry.newer_in_cl.within(range);
  if (parts.empty()) return;
  if (entry.object.is_users()) check_storage_unchanged(entry.object);
  wait_for_kernels();
  for (const ByteRange part : parts) {
    const Journal::Span span(detail::journal_of(*device_), Activity::hand_over,
                             fmt::format("copied '{}' to GL", entry.object.label), part.size);
    confirm_acquire();
    entry.link->copy_to_gl(part);
    entry.newer_in_cl.remove(part);
    status_.copied_to_gl += part.size;
  }
}

// What follows would wait for them anyway, and report any failure. Waiting here keeps a slow kernel from
// showing in the journal as a slow hand-over.
void Sharing::wait_for_kernels() {
  const Journal::Span waiting(detail::journal_of(*device_), Activity::wait);
  clFinish(device_->queue());
}

}  // namespace tandem::detail
