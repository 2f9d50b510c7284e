#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device_info.hpp>

#include "transports/gl_object.hpp"

namespace tandem::detail {

/// A sharing call has failed. Unlike an Error this never reaches the user, or anything that evicts: whatever
/// its code says, it only ever condemns the transport.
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

/// Where a transport does its OpenCL work. It owns none of it.
struct ClSide {
  DeviceInfo device;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  /// Gives ordinary memory in the shape of an object.
  std::function<ClMemory(const GlObject&)> allocate;
  /// Runs a transfer of an object's ordinary memory, which returns a status, until it succeeds; or throws.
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
