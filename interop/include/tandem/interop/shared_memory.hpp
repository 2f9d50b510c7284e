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
  const std::string& name() const;
  Bytes bytes() const { return state_ ? bytes_ : 0; }

  /// For OpenCL calls of your own, which must go to `Device::queue()`. The handle holds the current
  /// contents, and is valid until GL next uses a shared object, or one is created or dropped. Do not retain
  /// it.
  cl_mem for_opencl(Access access = Access::read_write) const;

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(const SharedMemory&) const = default;

 protected:
  SharedMemory() = default;
  SharedMemory(std::shared_ptr<detail::SharedHandleState> state, Bytes bytes)
      : state_(std::move(state)), bytes_(bytes) {}

  /// Throws `closed` for an empty handle.
  const std::shared_ptr<detail::SharedHandleState>& state() const;
  Arg external_arg(ValueType element) const;

 private:
  std::shared_ptr<detail::SharedHandleState> state_;
  Bytes bytes_ = 0;
};

}  // namespace tandem
