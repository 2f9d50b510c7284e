// The public handles. Their reads and writes count as uses by OpenCL, like a kernel's, but are trusted to
// keep to their access.

#include <algorithm>

#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>

#include "sharing/shared_handle_state.hpp"

namespace tandem {
namespace {

using detail::SharedHandleState;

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

// Makes `range` current for OpenCL, calls `queue_commands(device)`, and records the use.
template <class QueueCommands>
void use_in_opencl(SharedHandleState& state, Access access, ByteRange range, QueueCommands queue_commands) {
  state.sharing().check_usable(state.name());
  if (range.size == 0) return;
  state.sharing().prepare_for_cl(state.entry(), access, range);
  queue_commands(state.sharing().device());
  state.sharing().note_cl_use(state.entry(), access, range);
}

detail::Part shared_piece(const SharedHandleState& state, ByteRange range) {
  return {range, whole_piece(state.entry().object).box};
}

void submit_write(Device& device, const SharedHandleState& state, std::span<const std::byte> data,
                  Bytes offset) {
  if (!state.layout() && detail::write_behind_kernels(device, state.name(), state.handle(), offset, data))
    return;
  detail::submit(device, "write", state.name(), [&](cl_event* /*done*/) {
    return write_cl(device.queue(), state.handle(), shared_piece(state, {offset, data.size()}), data);
  });
}

void submit_copy(Device& device, const std::string& name, cl_mem from, ByteRange range, cl_mem to,
                 Bytes offset) {
  detail::submit(device, "copy into", name, [&](cl_event* done) {
    return clEnqueueCopyBuffer(device.queue(), from, to, range.offset, offset, range.size, 0, nullptr, done);
  });
}

void write_shared(SharedHandleState& state, std::span<const std::byte> data, Bytes offset) {
  use_in_opencl(state, Access::overwrite, {offset, data.size()},
                [&](Device& device) { submit_write(device, state, data, offset); });
}

void read_shared(SharedHandleState& state, std::span<std::byte> data, Bytes offset) {
  const ByteRange range{offset, data.size()};
  state.sharing().prepare_for_host(state.entry(), range);
  use_in_opencl(state, Access::read, range, [&](Device& device) {
    detail::submit(device, "read", state.name(), [&](cl_event* /*done*/) {
      return read_cl(device.queue(), state.handle(), shared_piece(state, range), data);
    });
    detail::check_commands(device);
  });
}

}  // namespace

const std::shared_ptr<SharedHandleState>& SharedMemory::state() const {
  if (!state_)
    throw Error(ErrorCode::closed, "",
                "an empty shared buffer or texture was used: it was default-constructed or moved from.");
  return state_;
}

const std::string& SharedMemory::name() const { return state()->name(); }

Arg SharedMemory::external_arg(ValueType element) const {
  return detail::ArgContent::make(detail::ArgContent::External{state(), element, {0, bytes_}});
}

cl_mem SharedMemory::for_opencl(Access access) const {
  state()->prepare(access, {0, bytes_});
  state_->sharing().prepare_all_for_cl();
  state_->launched(access, {0, bytes_});
  state_->note_untrusted_read();
  state_->entry().lent_at = state_->sharing().status().hand_overs;
  // Unlike a kernel, the program's own calls can write an image that they declare to read.
  if (access == Access::read)
    detail::SharedReadVerifier::end_unverified_cl_read(state_->entry(), {0, bytes_});
  return state_->handle();
}

UntypedSharedBuffer UntypedSharedBuffer::first(Bytes size) const {
  check_inside(name(), bytes(), {0, size});
  return {state(), size};
}

void UntypedSharedBuffer::write(std::span<const std::byte> data, Bytes offset) const {
  check_inside(name(), bytes(), {offset, data.size()});
  write_shared(*state(), data, offset);
}

void UntypedSharedBuffer::read(std::span<std::byte> data, Bytes offset) const {
  check_inside(name(), bytes(), {offset, data.size()});
  read_shared(*state(), data, offset);
}

void UntypedSharedBuffer::fill(std::span<const std::byte> pattern, ByteRange range) const {
  check_inside(name(), bytes(), range);
  if (pattern.empty() || range.size % pattern.size() != 0) {
    throw make_error(ErrorCode::invalid_argument, name(),
                     "a pattern of {} bytes does not fill {} bytes of '{}' evenly.", pattern.size(),
                     range.size, name());
  }
  use_in_opencl(*state(), Access::overwrite, range, [&](Device& device) {
    const cl_mem memory = state()->handle();
    if (detail::is_native_fill(pattern.size(), range)) {
      detail::submit(device, "fill", name(), [&](cl_event* done) {
        return clEnqueueFillBuffer(device.queue(), memory, pattern.data(), pattern.size(), range.offset,
                                   range.size, 0, nullptr, done);
      });
      return;
    }
    // A pattern that clEnqueueFillBuffer refuses is written once, and then doubled on the device.
    submit_write(device, *state(), pattern, range.offset);
    for (Bytes filled = pattern.size(); filled < range.size; filled *= 2) {
      submit_copy(device, name(), memory, {range.offset, std::min(filled, range.size - filled)}, memory,
                  range.offset + filled);
    }
  });
}

void UntypedSharedBuffer::copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const {
  detail::check_owns(state()->device(), from);
  check_inside(from.name(), from.bytes(), range);
  check_inside(name(), bytes(), {offset, range.size});
  use_in_opencl(*state(), Access::overwrite, {offset, range.size}, [&](Device& device) {
    const Lease lease = from.lease(Access::read);
    submit_copy(device, name(), lease.memory(), range, state()->handle(), offset);
  });
}

void UntypedSharedBuffer::copy_to(const UntypedBuffer& to, ByteRange range, Bytes offset) const {
  check_inside(name(), bytes(), range);
  detail::check_owns(state()->device(), to);
  check_inside(to.name(), to.bytes(), {offset, range.size});
  use_in_opencl(*state(), Access::read, range, [&](Device& device) {
    const Lease lease = to.lease(range.size == to.bytes() ? Access::overwrite : Access::read_write);
    submit_copy(device, to.name(), state()->handle(), range, lease.memory(), offset);
  });
}

void SharedTexture::write(std::span<const std::byte> texels) const {
  check_whole(*this, texels.size());
  write_shared(*state(), texels, 0);
}

void SharedTexture::read(std::span<std::byte> texels) const {
  check_whole(*this, texels.size());
  read_shared(*state(), texels, 0);
}

GlScope detail::trusted(GlScope scope) {
  scope.is_trusted_ = true;
  return scope;
}

GlScope::~GlScope() {
  if (sharing_ && is_in_use_) sharing_->leave_scope();
}

gl::Name GlScope::use(const Arg& object, Access access) {
  if (!sharing_) throw Error(ErrorCode::closed, "", "a GL scope was used after it had been moved from.");
  const auto* const external = std::get_if<detail::ArgContent::External>(&detail::ArgContent::of(object));
  const auto* const state =
      external != nullptr ? dynamic_cast<SharedHandleState*>(external->memory.get()) : nullptr;
  if (state == nullptr) {
    throw Error(
        ErrorCode::invalid_argument, "",
        "GL can use only shared buffers and textures. Create this one with shared_buffer or shared_texture.");
  }
  detail::SharedEntry& entry = state->entry();
  if (&state->sharing() != sharing_.get()) {
    throw make_error(ErrorCode::invalid_argument, state->name(),
                     "'{}' belongs to another Bridge than this GL scope.", state->name());
  }
  // GL has had all objects since the scope's first use, and the renderer reads thousands in one scope.
  if (is_trusted_ && is_in_use_ && access == Access::read && entry.is_current_in_gl())
    return entry.object.name;
  sharing_->use_in_gl(entry, access, external->range);
  if (access == Access::read && !is_trusted_) {
    ++entry.untrusted_reads;
    sharing_->begin_unverified_read(entry, detail::Side::gl, external->range);
  }
  if (!std::exchange(is_in_use_, true)) sharing_->enter_scope();
  return entry.object.name;
}

}  // namespace tandem
