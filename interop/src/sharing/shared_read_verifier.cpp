#include "sharing/shared_read_verifier.hpp"

#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::detail {
namespace {

bool covers(ByteRange range, Bytes bytes) { return range.offset == 0 && range.size >= bytes; }

}  // namespace

void SharedReadVerifier::begin_unverified_read(SharedEntry& entry, Side side, ByteRange range) {
  if (!entry.link || entry.link->is_in_place() || range.size == 0) return;
  // A range that will be copied to the other side anyway needs no checksum: the copy carries any undeclared
  // write.
  if (entry.newer_in(side).contains(range)) return;
  if (entry.unverified && entry.unverified->bytes >= range.end()) return;
  verify_read(entry);

  UnverifiedRead read{.side = side, .bytes = range.end()};
  if (side == Side::cl) {
    read.in_cl = start_checksum(device_, entry.link->memory(), read.bytes);
  } else {
    if (!gl_checksummer_) gl_checksummer_ = std::make_unique<GlChecksummer>();
    read.in_gl = gl_checksummer_->start(entry.object, read.bytes);
  }
  entry.unverified = std::move(read);
}

void SharedReadVerifier::end_unverified_cl_read(SharedEntry& entry, ByteRange range) {
  if (!entry.unverified || entry.unverified->bytes < range.end()) entry.newer_in_cl.add(range);
}

void SharedReadVerifier::verify_before_use(SharedEntry& entry, Side side, Access access, ByteRange range) {
  if (!entry.unverified) return;
  const bool is_whole = covers(range, entry.unverified->bytes);
  const bool can_wait = entry.unverified->side == side ? access == Access::read || is_whole
                                                       : access == Access::overwrite && is_whole;
  if (!can_wait) verify_read(entry);
}

void SharedReadVerifier::verify_read(SharedEntry& entry) {
  if (!entry.unverified) return;
  const auto& [side, bytes, in_cl, in_gl] = *entry.unverified;
  if (side == Side::gl && entry.object.is_users()) check_storage_unchanged(entry.object);
  const Comparison found = side == Side::cl ? compare_checksum(device_, in_cl, entry.link->memory(), bytes)
                                            : gl_checksummer_->compare(in_gl, entry.object, bytes);
  if (found != Comparison::same) entry.newer_in(side).add({0, bytes});
  if (found == Comparison::different) {
    report_undeclared_write(device_, entry.object.label,
                            side == Side::cl ? "a const pointer or for_opencl(Access::read)" : "gl.read");
  }
  entry.unverified.reset();
}

}  // namespace tandem::detail
