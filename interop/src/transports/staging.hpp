#pragma once

#include <memory>

#include <tandem/interop/detail/gl/objects.hpp>

#include "transports/cl_side.hpp"

/// Staging memory on the host. Each API transfers at full speed only to and from memory that it allocated
/// itself.
namespace tandem::detail {

/// A GL buffer in host memory that stays mapped.
class GlStage {
 public:
  enum class Direction { to_gl, from_gl };

  /// Waits for GL's last use of it, and makes it at least this large. Throws `out_of_memory`.
  void prepare(Bytes bytes, Direction direction);
  /// Records that the GL commands issued so far use it.
  void mark_used();
  /// Waits for those commands.
  void wait();

  gl::Name name() const { return buffer_.get(); }
  std::byte* data() const { return data_; }

 private:
  struct FenceDeleter {
    void operator()(void* fence) const;
  };

  gl::Buffer buffer_;
  std::byte* data_ = nullptr;
  Bytes size_ = 0;
  std::unique_ptr<void, FenceDeleter> fence_;
};

/// Pinned memory from OpenCL, or ordinary memory if the driver has none to give.
class ClStage {
 public:
  /// Makes it at least this large. No command may be using it.
  void prepare(const ClSide& cl, Bytes bytes);
  std::byte* data() const { return memory_ ? memory_->bytes().data() : nullptr; }

 private:
  std::unique_ptr<PinnedMemory> memory_;
};

}  // namespace tandem::detail
