#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device_info.hpp>

#include "transports/gl_object.hpp"

namespace tandem::detail {

/// Thrown when a sharing call has failed. Unlike an Error it never reaches the user. It never causes an
/// eviction either, even if its code says "out of memory"; it only means that the transport cannot be used.
class TransportFailure : public std::runtime_error {
 public:
  /// "acquire returned CL_OUT_OF_HOST_MEMORY".
  TransportFailure(std::string stage, cl_int code);
  /// `what_happened` completes a sentence that starts with the stage.
  TransportFailure(std::string stage, std::string_view what_happened);

  const std::string& stage() const { return stage_; }
  cl_int code() const { return code_; }

 private:
  std::string stage_;
  cl_int code_ = CL_SUCCESS;
};

/// Throws TransportFailure unless `status` is CL_SUCCESS.
void check_stage(const char* stage, cl_int status);

/// The OpenCL objects that a transport works with. It owns none of them.
struct ClSide {
  DeviceInfo device;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  /// Allocates ordinary OpenCL memory of an object's size and layout.
  std::function<ClMemory(const GlObject&)> allocate;
  /// Makes a call that transfers such memory and returns a status. It may repeat the call, and throws if it
  /// does not succeed.
  std::function<void(const GlObject&, const std::function<cl_int()>&)> transfer =
      [](const GlObject& object, const std::function<cl_int()>& call) {
        check_cl(call(), "host-copy's transfer", object.label);
      };
};

/// Ordinary memory in the shape of `object`, straight from the driver and with no defined contents.
ClMemory create_unmanaged(cl_context context, const GlObject& object);

// Each transfers one piece, and waits. The host's texels are in RGBA order even where the driver imported a
// texture as BGRA.
cl_int read_cl(cl_command_queue queue, cl_mem memory, const Part& piece, std::span<std::byte> to);
cl_int write_cl(cl_command_queue queue, cl_mem memory, const Part& piece, std::span<const std::byte> from);

}  // namespace tandem::detail
