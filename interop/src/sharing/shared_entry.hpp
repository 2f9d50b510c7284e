#pragma once

#include <tandem/compute/detail/checksum.hpp>

#include "sharing/range_set.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {

/// One of the two APIs.
enum class Side { gl, cl };

/// Records that the program's own code has used the first `bytes` of an object on one side, and declared that
/// it only read them.
struct UnverifiedRead {
  Side side = Side::cl;
  Bytes bytes = 0;
  // The checksum from before that use. Only the one for `side` is set.
  Checksum in_cl;
  gl::Buffer in_gl;
};

/// One shared object. Members are destroyed from the last to the first, so the OpenCL half is freed before
/// the GL half, and both before their charges end.
struct SharedEntry {
  // What exists. SharedObjects keeps these.

  Reservation charge;
  /// Lists the GL half in the buffer table, if that is on another card.
  Reservation listing;
  GlObject object;
  /// The OpenCL half. It is null after a change of transport until OpenCL next needs it, and GL then has the
  /// contents.
  std::unique_ptr<Link> link;
  /// The transport that made the link.
  Transport* transport = nullptr;

  // Which side has it. HandOver keeps these, and they start afresh with each link.

  bool is_acquired = false;
  /// Whether the last acquire left it with GL, because no kernel had used it for a while.
  bool is_left_out = false;
  /// How many hand-overs there had been when OpenCL last needed it.
  std::optional<std::uint64_t> last_needed;
  /// What OpenCL has written and GL has yet to be given.
  RangeSet newer_in_cl;
  /// What GL has written and OpenCL has yet to be given.
  RangeSet newer_in_gl;
  std::optional<UnverifiedRead> unverified;
  /// Grows with each declared write.
  std::uint64_t version = 0;
  /// Grows with each declared read by the program's own code.
  std::uint64_t untrusted_reads = 0;
  /// How many hand-overs there had been when the program last took its `cl_mem`, which is valid until the
  /// next.
  std::optional<std::uint64_t> lent_at;

  /// Set by Failover if the contents could not be rescued.
  bool is_lost = false;

  /// Whether GL's half is known to have the contents, with nothing to release, copy or verify.
  bool is_current_in_gl() const { return !is_acquired && newer_in_cl.empty() && !unverified && !is_lost; }
  RangeSet& newer_in(Side side) { return side == Side::cl ? newer_in_cl : newer_in_gl; }
};

}  // namespace tandem::detail
