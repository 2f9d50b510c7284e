// The public handles. Their reads and writes are uses by OpenCL, exactly like a kernel's.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>

#include "sharing/shared_anchor.hpp"

namespace tandem {
namespace {

using detail::SharedAnchor;

void check_inside(const std::string& name, Bytes size, ByteRange range) {
  if (range.offset <= size && range.size <= size - range.offset) return;
  throw Error(ErrorCode::invalid_argument, name,
              fmt::format("{} bytes at offset {} do not lie inside '{}', which has {}.", range.size,
                          range.offset, name, size));
}

void check_whole(const SharedTexture& texture, Bytes given) {
  if (given == texture.bytes()) return;
  throw Error(
      ErrorCode::invalid_argument, texture.name(),
      fmt::format("the texels of '{}' take {} bytes, not {}.", texture.name(), texture.bytes(), given));
}

// Runs `command(queue, object, piece)`, which takes the anchor's handle and returns a status.
template <class Command>
void use_in_opencl(SharedAnchor& anchor, Access access, ByteRange range, const char* action,
                   Command command) {
  const detail::GlObject& object = anchor.entry().object;
  if (range.size == 0) return;
  anchor.prepare(access, range);
  check_cl(command(anchor.exchange().device().queue(), object, detail::Piece{range, whole_piece(object).box}),
           action, anchor.name());
  anchor.launched(access, range);
}

void write_shared(SharedAnchor& anchor, std::span<const std::byte> data, Bytes offset) {
  use_in_opencl(anchor, Access::overwrite, {offset, data.size()}, "the write",
                [&](cl_command_queue queue, const detail::GlObject& object, const detail::Piece& piece) {
                  return write_cl(queue, anchor.handle(), object, piece, data);
                });
}

void read_shared(SharedAnchor& anchor, std::span<std::byte> data, Bytes offset) {
  anchor.exchange().prepare_for_host(anchor.entry(), {offset, data.size()});
  use_in_opencl(anchor, Access::read, {offset, data.size()}, "the read",
                [&](cl_command_queue queue, const detail::GlObject& object, const detail::Piece& piece) {
                  return read_cl(queue, anchor.handle(), object, piece, data);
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
  return Arg::External{anchor(), element, {0, bytes_}};
}

cl_mem SharedMemory::for_opencl(Access access) const {
  anchor()->prepare(access, {0, bytes_});
  anchor_->exchange().settle_links();
  anchor_->launched(access, {0, bytes_});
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
    throw Error(ErrorCode::invalid_argument, name(),
                fmt::format("a pattern of {} bytes does not fill {} bytes of '{}' evenly.", pattern.size(),
                            range.size, name()));
  }
  // OpenCL repeats only aligned patterns of 1, 2, 4, ... 128 bytes.
  if (std::has_single_bit(pattern.size()) && pattern.size() <= 128 && range.offset % pattern.size() == 0) {
    use_in_opencl(*anchor(), Access::overwrite, range, "the fill", [&](cl_command_queue queue, auto&&...) {
      return clEnqueueFillBuffer(queue, anchor()->handle(), pattern.data(), pattern.size(), range.offset,
                                 range.size, 0, nullptr, nullptr);
    });
    return;
  }
  // Any other is written once, and then doubled on the device.
  use_in_opencl(
      *anchor(), Access::overwrite, range, "the fill",
      [&](cl_command_queue queue, const detail::GlObject& object, auto&&) {
        const cl_mem memory = anchor()->handle();
        cl_int status = write_cl(queue, memory, object, {{range.offset, pattern.size()}, {}}, pattern);
        for (Bytes filled = pattern.size(); status == CL_SUCCESS && filled < range.size; filled *= 2) {
          status = clEnqueueCopyBuffer(queue, memory, memory, range.offset, range.offset + filled,
                                       std::min(filled, range.size - filled), 0, nullptr, nullptr);
        }
        return status;
      });
}

void UntypedSharedBuffer::copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const {
  check_inside(from.name(), from.bytes(), range);
  check_inside(name(), bytes(), {offset, range.size});
  use_in_opencl(*anchor(), Access::overwrite, {offset, range.size}, "the copy",
                [&](cl_command_queue queue, auto&&...) {
                  const Lease lease = from.lease(Access::read);
                  return clEnqueueCopyBuffer(queue, lease.memory(), anchor()->handle(), range.offset, offset,
                                             range.size, 0, nullptr, nullptr);
                });
}

void UntypedSharedBuffer::copy_to(const UntypedBuffer& to, ByteRange range, Bytes offset) const {
  check_inside(name(), bytes(), range);
  check_inside(to.name(), to.bytes(), {offset, range.size});
  use_in_opencl(*anchor(), Access::read, range, "the copy", [&](cl_command_queue queue, auto&&...) {
    const Lease lease = to.lease(range.size == to.bytes() ? Access::overwrite : Access::read_write);
    return clEnqueueCopyBuffer(queue, anchor()->handle(), lease.memory(), range.offset, offset, range.size, 0,
                               nullptr, nullptr);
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

GlScope::~GlScope() {
  if (exchange_ && is_in_use_) exchange_->leave_scope();
}

gl::Name GlScope::use(const Arg& object, Access access) {
  const auto* const external = std::get_if<Arg::External>(&object.content());
  const auto* const anchor =
      external != nullptr ? dynamic_cast<SharedAnchor*>(external->memory.get()) : nullptr;
  if (anchor == nullptr) {
    throw Error(
        ErrorCode::invalid_argument, "",
        "GL can use only shared buffers and textures. Create this one with shared_buffer or shared_texture.");
  }
  detail::SharedEntry& entry = anchor->entry();
  if (&anchor->exchange() != exchange_.get()) {
    throw Error(ErrorCode::invalid_argument, anchor->name(),
                fmt::format("'{}' belongs to another Bridge than this GL scope.", anchor->name()));
  }
  exchange_->use_in_gl(entry, access, external->range);
  if (!std::exchange(is_in_use_, true)) exchange_->enter_scope();
  return entry.object.name;
}

}  // namespace tandem
