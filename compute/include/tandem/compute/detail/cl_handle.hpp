#pragma once

// Owners of OpenCL objects, and the translation of OpenCL's status codes into errors.

#include <CL/cl.h>

#include <string>
#include <string_view>
#include <utility>

#include <tandem/compute/image_layout.hpp>

namespace tandem {

/// Owns one reference to an OpenCL object.
template <class Raw, cl_int(CL_API_CALL* Retain)(Raw), cl_int(CL_API_CALL* Release)(Raw)>
class ClHandle {
 public:
  ClHandle() = default;
  /// Takes over the reference that a clCreate... call returned.
  explicit ClHandle(Raw raw) : raw_(raw) {}
  ClHandle(ClHandle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  ClHandle& operator=(ClHandle&& other) noexcept {
    reset(std::exchange(other.raw_, nullptr));
    return *this;
  }
  ~ClHandle() { reset(); }

  /// Adds a reference to an object that someone else owns.
  static ClHandle retain(Raw raw) {
    if (raw != nullptr) Retain(raw);
    return ClHandle(raw);
  }

  Raw get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

  void reset(Raw raw = nullptr) {
    if (Raw old = std::exchange(raw_, raw)) Release(old);
  }
  /// Releases the object, and returns the address where an OpenCL call can store a new one.
  Raw* put() {
    reset();
    return &raw_;
  }
  /// Gives up ownership without releasing.
  Raw detach() { return std::exchange(raw_, nullptr); }

 private:
  Raw raw_ = nullptr;
};

using ClContext = ClHandle<cl_context, clRetainContext, clReleaseContext>;
using ClQueue = ClHandle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using ClMemory = ClHandle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using ClEvent = ClHandle<cl_event, clRetainEvent, clReleaseEvent>;
using ClProgram = ClHandle<cl_program, clRetainProgram, clReleaseProgram>;
using ClKernel = ClHandle<cl_kernel, clRetainKernel, clReleaseKernel>;
using ClSampler = ClHandle<cl_sampler, clRetainSampler, clReleaseSampler>;

/// "CL_OUT_OF_HOST_MEMORY" for -6; "error -9999" for a code outside the specification.
std::string cl_status_name(cl_int status);

/// Throws `driver`, naming `call` and `resource`, unless `status` is CL_SUCCESS.
void check_cl(cl_int status, std::string_view call, std::string_view resource = {});

/// Whether a status may mean "the device is full". Drivers use all three of -4, -5 and -6 for that.
bool may_mean_full(cl_int status);

/// Waits for `event` and returns how its command ended. Some drivers report a failure only in the event.
cl_int wait_for_status(cl_event event);

/// The format that an image of such texels is created with.
cl_image_format to_cl(TexelFormat format);

}  // namespace tandem
