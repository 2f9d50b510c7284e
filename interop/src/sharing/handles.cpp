// The public handles. Their reads and writes are uses by OpenCL, like a kernel's, but need no verifying.

#include <algorithm>

#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>

#include "sharing/shared_anchor.hpp"

namespace tandem {
namespace {

using detail::SharedAnchor;

void check_inside(const std::string& name, Bytes size, ByteRange range) {
  if (range.offset <= size && range.size <= size - range.offset) return;
  throw make_error(ErrorCode::invalid_argument, name,
                   "{} bytes at offset {} do not lie inside '{}', which has {}.", range.size, range.offset,
                   name, size);
}

void check_whole(const SharedTexture& texture, Bytes given) {
  if (given == texture.bytes()) return;
  throw make_error(ErrorCode::invalid_argument, texture.name(), "the texels of '{}' take {} bytes, not {}.",
                   texture.name(), texture.bytes(), given);
}

// Makes `range` current, and lets `queue_commands(device)` use the anchor's handle.
template <class QueueCommands>
void use_in_opencl(SharedAnchor& anchor, Access access, ByteRange range, QueueCommands queue_commands) {
  anchor.exchange().check_usable(anchor.name());
  if (range.size == 0) return;
  anchor.exchange().prepare_for_cl(anchor.entry(), access, range);
  queue_commands(anchor.exchange().device());
  anchor.exchange().note_cl_use(anchor.entry(), access, range);
}

detail::Part shared_piece(const SharedAnchor& anchor, ByteRange range) {
  return {range, whole_piece(anchor.entry().object).box};
}

void submit_write(Device& device, const SharedAnchor& anchor, std::span<const std::byte> data, Bytes offset) {
  detail::submit(device, "write", anchor.name(), [&](cl_event* /*done*/) {
    return write_cl(device.queue(), anchor.handle(), shared_piece(anchor, {offset, data.size()}), data);
  });
}

void submit_copy(Device& device, const std::string& name, cl_mem from, ByteRange range, cl_mem to,
                 Bytes offset) {
  detail::submit(device, "copy into", name, [&](cl_event* done) {
    return clEnqueueCopyBuffer(device.queue(), from, to, range.offset, offset, range.size, 0, nullptr, done);
  });
}

void write_shared(SharedAnchor& anchor, std::span<const std::byte> data, Bytes offset) {
  use_in_opencl(anchor, Access::overwrite, {offset, data.size()},
                [&](Device& device) { submit_write(device, anchor, data, offset); });
}

void read_shared(SharedAnchor& anchor, std::span<std::byte> data, Bytes offset) {
  const ByteRange range{offset, data.size()};
  anchor.exchange().prepare_for_host(anchor.entry(), range);
  use_in_opencl(anchor, Access::read, range, [&](Device& device) {
    detail::submit(device, "read", anchor.name(), [&](cl_event* /*done*/) {
      return read_cl(device.queue(), anchor.handle(), shared_piece(anchor, range), data);
    });
    detail::check_commands(device);
  });
}

}  // namespace

const std::shared_ptr<SharedAnchor>& SharedMemory::anchor() const {
  if (!anchor_)
    throw Error(ErrorCode::closed, "",
                "an empty shared buffer or texture was used. Get one from a Bridge first.");
  return anchor_;
}

const std::string& SharedMemory::name() const { return anchor()->name(); }

Arg SharedMemory::external_arg(ValueType element) const {
  return detail::ArgContent::make(detail::ArgContent::External{anchor(), element, {0, bytes_}});
}

cl_mem SharedMemory::for_opencl(Access access) const {
  anchor()->prepare(access, {0, bytes_});
  anchor_->exchange().settle_links();
  anchor_->launched(access, {0, bytes_});
  // Unlike a kernel, the program's own calls can write an image that they declare to read.
  if (access == Access::read) anchor_->exchange().note_unverified_cl_read(anchor_->entry(), {0, bytes_});
  return anchor_->handle();
}

UntypedSharedBuffer UntypedSharedBuffer::first(Bytes size) const {
  check_inside(name(), bytes(), {0, size});
  return {anchor(), size};
}

void UntypedSharedBuffer::write(std::span<const std::byte> data, Bytes offset) const {
  check_inside(name(), bytes(), {offset, data.size()});
  write_shared(*anchor(), data, offset);
}

void UntypedSharedBuffer::read(std::span<std::byte> data, Bytes offset) const {
  check_inside(name(), bytes(), {offset, data.size()});
  read_shared(*anchor(), data, offset);
}

void UntypedSharedBuffer::fill(std::span<const std::byte> pattern, ByteRange range) const {
  check_inside(name(), bytes(), range);
  if (pattern.empty() || range.size % pattern.size() != 0) {
    throw make_error(ErrorCode::invalid_argument, name(),
                     "a pattern of {} bytes does not fill {} bytes of '{}' evenly.", pattern.size(),
                     range.size, name());
  }
  use_in_opencl(*anchor(), Access::overwrite, range, [&](Device& device) {
    const cl_mem memory = anchor()->handle();
    if (detail::is_native_fill(pattern.size(), range)) {
      detail::submit(device, "fill", name(), [&](cl_event* done) {
        return clEnqueueFillBuffer(device.queue(), memory, pattern.data(), pattern.size(), range.offset,
                                   range.size, 0, nullptr, done);
      });
      return;
    }
    // Any other is written once, and then doubled on the device.
    submit_write(device, *anchor(), pattern, range.offset);
    for (Bytes filled = pattern.size(); filled < range.size; filled *= 2) {
      submit_copy(device, name(), memory, {range.offset, std::min(filled, range.size - filled)}, memory,
                  range.offset + filled);
    }
  });
}

void UntypedSharedBuffer::copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const {
  check_inside(from.name(), from.bytes(), range);
  check_inside(name(), bytes(), {offset, range.size});
  use_in_opencl(*anchor(), Access::overwrite, {offset, range.size}, [&](Device& device) {
    const Lease lease = from.lease(Access::read);
    submit_copy(device, name(), lease.memory(), range, anchor()->handle(), offset);
  });
}

void UntypedSharedBuffer::copy_to(const UntypedBuffer& to, ByteRange range, Bytes offset) const {
  check_inside(name(), bytes(), range);
  check_inside(to.name(), to.bytes(), {offset, range.size});
  use_in_opencl(*anchor(), Access::read, range, [&](Device& device) {
    const Lease lease = to.lease(range.size == to.bytes() ? Access::overwrite : Access::read_write);
    submit_copy(device, to.name(), anchor()->handle(), range, lease.memory(), offset);
  });
}

void SharedTexture::write(std::span<const std::byte> texels) const {
  check_whole(*this, texels.size());
  write_shared(*anchor(), texels, 0);
}

void SharedTexture::read(std::span<std::byte> texels) const {
  check_whole(*this, texels.size());
  read_shared(*anchor(), texels, 0);
}

GlScope detail::trusted(GlScope scope) {
  scope.is_trusted_ = true;
  return scope;
}

GlScope::~GlScope() {
  if (exchange_ && is_in_use_) exchange_->leave_scope();
}

gl::Name GlScope::use(const Arg& object, Access access) {
  const auto* const external = std::get_if<detail::ArgContent::External>(&detail::ArgContent::of(object));
  const auto* const anchor =
      external != nullptr ? dynamic_cast<SharedAnchor*>(external->memory.get()) : nullptr;
  if (anchor == nullptr) {
    throw Error(
        ErrorCode::invalid_argument, "",
        "GL can use only shared buffers and textures. Create this one with shared_buffer or shared_texture.");
  }
  detail::SharedEntry& entry = anchor->entry();
  if (&anchor->exchange() != exchange_.get()) {
    throw make_error(ErrorCode::invalid_argument, anchor->name(),
                     "'{}' belongs to another Bridge than this GL scope.", anchor->name());
  }
  exchange_->use_in_gl(entry, access, external->range);
  if (access == Access::read && !is_trusted_)
    exchange_->begin_unverified_read(entry, detail::Side::gl, external->range);
  if (!std::exchange(is_in_use_, true)) exchange_->enter_scope();
  return entry.object.name;
}

}  // namespace tandem
