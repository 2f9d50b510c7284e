#include "sharing/failover.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

// Bytes that only OpenCL had.
struct Rescued {
  const GlObject* object;
  Part piece;
  std::vector<std::byte> bytes;
};

// Reads what kernels have written, with plain OpenCL calls that do not involve the transport. Returns false
// if that fails too.
bool rescue(cl_command_queue queue, const SharedEntry& entry, std::vector<Rescued>& rescued) {
  for (const ByteRange range : entry.newer_in_cl.ranges()) {
    Rescued part{&entry.object, {range, whole_piece(entry.object).box}, std::vector<std::byte>(range.size)};
    if (read_cl(queue, entry.link->memory(), part.piece, part.bytes) != CL_SUCCESS) return false;
    rescued.push_back(std::move(part));
  }
  return true;
}

}  // namespace

void Failover::downgrade(const TransportFailure& failure) {
  const Journal::Span span(journal_of(device_), Activity::hand_over,
                           fmt::format("moved to host-copy: {}", failure.what()));
  // What OpenCL holds is worth rescuing only if the acquire before it went well.
  try {
    hand_over_.confirm_acquire();
  } catch (const TransportFailure& earlier) {
    device_.log().debug(earlier.what());
  }
  const FailedAcquire failed = hand_over_.take_failed_acquire();

  std::vector<Rescued> rescued;
  std::vector<SharedEntry*> unread;
  std::vector<cl_mem> acquired;
  for (SharedEntry& entry : objects_) {
    if (!objects_.uses_sharing_transport(entry)) {
      // Kernels that ran without their input have also written wrong results to the objects that are copied.
      if (failed.did_kernels_run && !entry.newer_in_cl.empty()) unread.push_back(&entry);
      continue;
    }
    if (entry.unverified && entry.unverified->side == Side::cl)
      entry.newer_in_cl.add({0, entry.unverified->bytes});
    if (failed.did_kernels_run || !rescue(device_.queue(), entry, rescued)) unread.push_back(&entry);
    if (entry.is_acquired) acquired.push_back(entry.link->memory());
  }

  // If an object could not be read, trying the release again is the only other way to get its contents to GL.
  const bool is_released = !acquired.empty() && objects_.sharing_transport()->try_to_release(acquired);
  std::erase_if(unread, [&](const SharedEntry* entry) { return is_released && entry->is_acquired; });
  for (SharedEntry& entry : objects_) {
    if (objects_.uses_sharing_transport(entry)) unlink(entry);
  }
  objects_.drop_sharing_transport();
  for (const Rescued& part : rescued) write_gl(part.bytes, *part.object, part.piece);

  status_.active = TransportKind::host_copy;
  status_.is_forced = false;
  status_.reason = fmt::format("{}: {}", to_string(settings_.verdict.transport), failure.what());
  ++status_.downgrades;
  if (!unread.empty() || !failed.managed_buffers.empty()) report_loss(unread, failed.managed_buffers);
  device_.log().warning(fmt::format("{}. Going on with host-copy; nothing was lost.", status_.reason));
}

void Failover::report_loss(std::span<SharedEntry* const> lost, std::span<const std::string> managed_buffers) {
  std::vector<std::string> names;
  for (SharedEntry* entry : lost) {
    entry->is_lost = true;
    names.push_back(entry->object.label);
  }
  names.insert(names.end(), managed_buffers.begin(), managed_buffers.end());
  const Error error = make_error(
      ErrorCode::contents_lost, names.front(),
      "{}, and the driver lost the contents of '{}'. Restart the program; if it happens again, use "
      "the transport host-copy.",
      status_.reason, fmt::join(names, "', '"));
  // A single managed buffer cannot be marked as lost, so the whole device is.
  if (!managed_buffers.empty()) lose(device_, error);
  throw Error(error);
}

void Failover::force_host_copy(bool forced) {
  try {
    try {
      relink_all(forced);
    } catch (const Error&) {
      relink_all(!forced);
      throw;
    }
  } catch (const TransportFailure& failure) {
    downgrade(failure);
  }
}

void Failover::relink_all(bool forced) {
  hand_over_.hand_to_gl();
  for (SharedEntry& entry : objects_) {
    verifier_.verify_before_use(entry, Side::gl, Access::read, entry.object.whole());
    hand_over_.refresh_gl(entry, entry.object.whole());
  }
  for (SharedEntry& entry : objects_) unlink(entry);
  status_.is_forced = forced;
  status_.active = forced ? TransportKind::host_copy : settings_.verdict.transport;
  status_.reason = forced ? fmt::format("forced, in place of {}", to_string(settings_.verdict.transport))
                          : settings_.reason;
  for (SharedEntry& entry : objects_) objects_.link(entry);
}

void Failover::unlink(SharedEntry& entry) {
  hand_over_.note_unlinked_object();
  objects_.unlink(entry);
}

}  // namespace tandem::detail
