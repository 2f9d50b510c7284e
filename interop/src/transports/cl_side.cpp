#include "transports/cl_side.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

namespace tandem::detail {
namespace {

struct ClBox {
  explicit ClBox(const TexelBox& box)
      : origin{box.x, box.y, box.z}, region{box.extent.width, box.extent.height, box.extent.depth} {}

  std::array<std::size_t, 3> origin;
  std::array<std::size_t, 3> region;
};

// Leaves `format` alone for a buffer.
cl_int ask_format(cl_mem memory, const GlObject& object, cl_image_format& format) {
  return object.layout ? clGetImageInfo(memory, CL_IMAGE_FORMAT, sizeof format, &format, nullptr)
                       : CL_SUCCESS;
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
  ClMemory memory;
  if (object.layout) {
    const cl_image_format format = to_cl(object.layout->format);
    cl_image_desc shape{};
    shape.image_type = object.is_3d() ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = object.layout->extent.width;
    shape.image_height = object.layout->extent.height;
    shape.image_depth = object.layout->extent.depth;
    memory.reset(clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, nullptr, &status));
  } else {
    memory.reset(clCreateBuffer(context, CL_MEM_READ_WRITE, object.bytes, nullptr, &status));
  }
  check_stage("allocation", status);
  return memory;
}

cl_int enqueue_read(cl_command_queue queue, cl_mem memory, const GlObject& object, const Piece& piece,
                    std::byte* to, ClEvent& done) {
  const ClBox box(piece.box);
  return object.layout ? clEnqueueReadImage(queue, memory, CL_FALSE, box.origin.data(), box.region.data(), 0,
                                            0, to, 0, nullptr, done.put())
                       : clEnqueueReadBuffer(queue, memory, CL_FALSE, piece.range.offset, piece.range.size,
                                             to, 0, nullptr, done.put());
}

cl_int enqueue_write(cl_command_queue queue, cl_mem memory, const GlObject& object, const Piece& piece,
                     const std::byte* from, ClEvent& done) {
  const ClBox box(piece.box);
  return object.layout ? clEnqueueWriteImage(queue, memory, CL_FALSE, box.origin.data(), box.region.data(), 0,
                                             0, from, 0, nullptr, done.put())
                       : clEnqueueWriteBuffer(queue, memory, CL_FALSE, piece.range.offset, piece.range.size,
                                              from, 0, nullptr, done.put());
}

cl_int read_cl(cl_command_queue queue, cl_mem memory, const GlObject& object, const Piece& piece,
               std::span<std::byte> to) {
  cl_image_format format{};
  if (const cl_int status = ask_format(memory, object, format)) return status;
  ClEvent done;
  if (const cl_int status = enqueue_read(queue, memory, object, piece, to.data(), done)) return status;
  const cl_int status = wait_for_status(done.get());
  if (format.image_channel_order == CL_BGRA) swap_red_and_blue(to);
  return status;
}

cl_int write_cl(cl_command_queue queue, cl_mem memory, const GlObject& object, const Piece& piece,
                std::span<const std::byte> from) {
  cl_image_format format{};
  if (const cl_int status = ask_format(memory, object, format)) return status;
  std::vector<std::byte> swapped;
  if (format.image_channel_order == CL_BGRA) {
    swapped.assign(from.begin(), from.end());
    swap_red_and_blue(swapped);
    from = swapped;
  }
  ClEvent done;
  if (const cl_int status = enqueue_write(queue, memory, object, piece, from.data(), done)) return status;
  return wait_for_status(done.get());
}

}  // namespace tandem::detail
