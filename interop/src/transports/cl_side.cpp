#include "transports/cl_side.hpp"

#include <fmt/format.h>

#include <vector>

namespace tandem::detail {
namespace {

// Leaves `format` alone for a buffer.
cl_int ask_format(cl_mem memory, const Part& piece, cl_image_format& format) {
  return piece.box ? clGetImageInfo(memory, CL_IMAGE_FORMAT, sizeof format, &format, nullptr) : CL_SUCCESS;
}

void swap_red_and_blue(std::span<std::byte> texels) {
  for (std::size_t at = 0; at < texels.size(); at += 4) std::swap(texels[at], texels[at + 2]);
}

}  // namespace

TransportFailure::TransportFailure(std::string stage, cl_int code)
    : std::runtime_error(fmt::format("{} returned {}", stage, cl_status_name(code))),
      stage_(std::move(stage)),
      code_(code) {}

TransportFailure::TransportFailure(std::string stage, std::string_view what_happened)
    : std::runtime_error(fmt::format("{} {}", stage, what_happened)), stage_(std::move(stage)) {}

void check_stage(const char* stage, cl_int status) {
  if (status != CL_SUCCESS) throw TransportFailure(stage, status);
}

ClMemory create_unmanaged(cl_context context, const GlObject& object) {
  cl_int status = CL_SUCCESS;
  ClMemory memory = create_memory(context, {object.bytes, object.layout}, status);
  check_stage("allocation", status);
  return memory;
}

cl_int read_cl(cl_command_queue queue, cl_mem memory, const Part& piece, std::span<std::byte> to) {
  cl_image_format format{};
  if (const cl_int status = ask_format(memory, piece, format)) return status;
  ClEvent done;
  if (const cl_int status = enqueue_read({.queue = queue, .done = done.put()}, memory, piece, to.data()))
    return status;
  const cl_int status = wait_for_status(done.get());
  if (format.image_channel_order == CL_BGRA) swap_red_and_blue(to);
  return status;
}

cl_int write_cl(cl_command_queue queue, cl_mem memory, const Part& piece, std::span<const std::byte> from) {
  cl_image_format format{};
  if (const cl_int status = ask_format(memory, piece, format)) return status;
  std::vector<std::byte> swapped;
  if (format.image_channel_order == CL_BGRA) {
    swapped.assign(from.begin(), from.end());
    swap_red_and_blue(swapped);
    from = swapped;
  }
  ClEvent done;
  if (const cl_int status = enqueue_write({.queue = queue, .done = done.put()}, memory, piece, from.data()))
    return status;
  return wait_for_status(done.get());
}

}  // namespace tandem::detail
