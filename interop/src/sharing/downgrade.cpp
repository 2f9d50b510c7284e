// Changing transport mid-run. Both ways of doing it first bring every object's contents to its GL half, which
// stays, and then drop the OpenCL half, which is made anew.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tandem/compute/detail/device_calls.hpp>

#include "sharing/exchange.hpp"

namespace tandem::detail {
namespace {

// Bytes that only OpenCL had.
struct Rescued {
  const GlObject* object;
  Part piece;
  std::vector<std::byte> bytes;
};

// Reads what kernels have written, with no call of the transport's. False if that fails too.
bool rescue(cl_command_queue queue, const SharedEntry& entry, std::vector<Rescued>& rescued) {
  for (const ByteRange range : entry.newer_in_cl.ranges()) {
    Rescued part{&entry.object, {range, whole_piece(entry.object).box}, std::vector<std::byte>(range.size)};
    if (read_cl(queue, entry.link->memory(), part.piece, part.bytes) != CL_SUCCESS) return false;
    rescued.push_back(std::move(part));
  }
  return true;
}

}  // namespace

void Sharing::downgrade(const TransportFailure& failure) {
  const Journal::Span span(detail::journal_of(*device_), Activity::hand_over,
                           fmt::format("moved to host-copy: {}", failure.what()));
  // What OpenCL holds is worth rescuing only if the acquire before it went well.
  try {
    confirm_acquire();
  } catch (const TransportFailure& earlier) {
    device_->log().debug(earlier.what());
  }
  const bool is_spoiled = std::exchange(is_spoiled_, false);

  std::vector<Rescued> rescued;
  std::vector<SharedEntry*> unread;
  std::vector<cl_mem> acquired;
  for (SharedEntry& entry : entries_) {
    if (entry.carrier != transport_.get()) {
      // Kernels that ran without their data have spoilt the objects that are copied, too.
      if (is_spoiled && !entry.newer_in_cl.empty()) unread.push_back(&entry);
      continue;
    }
    if (entry.unverified && entry.unverified->side == Side::cl)
      entry.newer_in_cl.add({0, entry.unverified->bytes});
    if (is_spoiled || !rescue(device_->queue(), entry, rescued)) unread.push_back(&entry);
    if (entry.is_acquired) acquired.push_back(entry.link->memory());
  }

  // A second release is the only other way out for what could not be read.
  const bool is_released = !acquired.empty() && transport_->try_to_release(acquired);
  std::erase_if(unread, [&](const SharedEntry* entry) { return is_released && entry->is_acquired; });
  for (SharedEntry& entry : entries_) {
    if (entry.carrier == transport_.get()) unlink(entry);
  }
  transport_.reset();
  for (const Rescued& part : rescued) write_gl(part.bytes, *part.object, part.piece);

  status_.active = TransportKind::host_copy;
  status_.is_forced = false;
  status_.reason = fmt::format("{}: {}", to_string(settings_.verdict.transport), failure.what());
  ++status_.downgrades;
  if (!unread.empty() || !spoilt_buffers_.empty()) report_loss(unread);
  device_->log().warning(fmt::format("{}. Going on with host-copy; nothing was lost.", status_.reason));
}

void Sharing::report_loss(std::span<SharedEntry* const> lost) {
  std::vector<std::string> names;
  for (SharedEntry* entry : lost) {
    entry->is_lost = true;
    names.push_back(entry->object.label);
  }
  names.insert(names.end(), spoilt_buffers_.begin(), spoilt_buffers_.end());
  const Error error(
      ErrorCode::contents_lost, names.front(),
      fmt::format(
          "{}, and the driver lost the contents of '{}'. Restart the program; if it happens again, use "
          "the transport host-copy.",
          status_.reason, fmt::join(names, "', '")));
  // A managed buffer cannot be lost alone.
  if (!spoilt_buffers_.empty()) lose(*device_, error);
  throw Error(error);
}

void Sharing::force_host_copy(bool forced) {
  if (!transport_ || forced == status_.is_forced) return;
  check_not_hung("Bridge");
  check_gl_is_current("Bridge");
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

void Sharing::relink_all(bool forced) {
  hand_to_gl();
  for (SharedEntry& entry : entries_) {
    verify_before_use(entry, Side::gl, Access::read, entry.object.whole());
    refresh_gl(entry, entry.object.whole());
  }
  for (SharedEntry& entry : entries_) unlink(entry);
  status_.is_forced = forced;
  status_.active = forced ? TransportKind::host_copy : settings_.verdict.transport;
  status_.reason = forced ? fmt::format("forced, in place of {}", to_string(settings_.verdict.transport))
                          : settings_.reason;
  for (SharedEntry& entry : entries_) link(entry);
}

}  // namespace tandem::detail
