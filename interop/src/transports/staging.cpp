#include "transports/staging.hpp"

#include <glad/gl.h>

#include <bit>

#include <tandem/compute/detail/cl_memory.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

void GlStage::FenceDeleter::operator()(void* fence) const { glDeleteSync(static_cast<GLsync>(fence)); }

void GlStage::prepare(Bytes bytes, Direction direction) {
  wait();
  if (bytes <= size_) return;
  const GLbitfield access = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                            (direction == Direction::to_gl ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT);
  const auto size = static_cast<GLsizeiptr>(std::bit_ceil(bytes));
  size_ = 0;
  buffer_ = gl::create_buffer();
  glNamedBufferStorage(name(), size, nullptr, access | GL_CLIENT_STORAGE_BIT);
  data_ = static_cast<std::byte*>(glMapNamedBufferRange(name(), 0, size, access));
  if (data_ == nullptr) {
    throw make_error(ErrorCode::out_of_memory, "host-copy",
                     "OpenGL refused {} of host memory to copy through. Free some memory.",
                     format_bytes(bytes));
  }
  size_ = static_cast<Bytes>(size);
}

void GlStage::mark_used() {
  fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
}

void GlStage::wait() {
  constexpr GLuint64 one_second = 1'000'000'000;
  while (fence_) {
    const GLenum outcome =
        glClientWaitSync(static_cast<GLsync>(fence_.get()), GL_SYNC_FLUSH_COMMANDS_BIT, one_second);
    if (outcome != GL_TIMEOUT_EXPIRED) fence_.reset();
    if (outcome == GL_WAIT_FAILED) {
      throw Error(ErrorCode::device_lost, "host-copy", "OpenGL no longer answers. Restart the program.");
    }
  }
}

void ClStage::prepare(const ClSide& cl, Bytes bytes) {
  if (memory_ && bytes <= memory_->bytes().size()) return;
  memory_.reset();
  memory_ = std::make_unique<PinnedMemory>(cl.device, cl.context, cl.queue, std::bit_ceil(bytes));
}

}  // namespace tandem::detail
