#pragma once

#include <memory>
#include <string>
#include <utility>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/cl_types.hpp>

namespace tandem {

namespace detail {
class SharedHandleState;
}

/// What shared buffers and textures have in common: a named handle to an object of fixed size that kernels
/// and GL both see. Copies share the object, and the last one frees it. Once the Bridge has closed,
/// everything but `name` and the sizes throws `closed`.
///
/// Its GL name comes from a `GlScope`. Everything else here counts as a use by OpenCL, which throws
/// `invalid_argument` while a scope is in use.
class SharedMemory {
 public:
  /// The name that it was given.
  const std::string& name() const;
  /// Its size, which is 0 for an empty handle.
  Bytes bytes() const { return state_ ? bytes_ : 0; }

  /// The `cl_mem`, with the current contents, for OpenCL calls of your own on `Device::queue()`. It is valid
  /// until GL next uses a shared object, or one is created or dropped. Do not retain it.
  cl_mem for_opencl(Access access = Access::read_write) const;

  /// Whether the handle refers to an object. Any use of an empty one throws `closed`.
  explicit operator bool() const { return state_ != nullptr; }
  /// Whether both handles refer to the same bytes of the same object.
  bool operator==(const SharedMemory&) const = default;

 protected:
  /// An empty handle.
  SharedMemory() = default;
  /// A handle to the first `bytes` of an object.
  SharedMemory(std::shared_ptr<detail::SharedHandleState> state, Bytes bytes)
      : state_(std::move(state)), bytes_(bytes) {}

  /// What the copies of this handle share. Throws `closed` for an empty handle.
  const std::shared_ptr<detail::SharedHandleState>& state() const;
  /// A kernel argument that fits a pointer to `element`.
  Arg external_arg(ValueType element) const;

 private:
  std::shared_ptr<detail::SharedHandleState> state_;
  Bytes bytes_ = 0;
};

}  // namespace tandem
