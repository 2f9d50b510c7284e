#include "driver/device_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace tandem::detail {
namespace {

using Triple = std::array<std::size_t, 3>;

Triple origin_of(const TexelBox& box) { return {box.x, box.y, box.z}; }
Triple region_of(const TexelBox& box) { return {box.extent.width, box.extent.height, box.extent.depth}; }

cl_uint wait_count(const Enqueue& order) { return order.after != nullptr ? 1 : 0; }
const cl_event* wait_list(const Enqueue& order) { return order.after != nullptr ? &order.after : nullptr; }

// clEnqueueFillImage takes a colour and not bytes. This returns the colour that is stored as `texel`.
std::array<float, 4> fill_color(TexelFormat format, std::span<const std::byte> texel) {
  std::array<float, 4> color{};
  std::array<std::uint16_t, 4> words{};
  std::memcpy(words.data(), texel.data(), std::min(texel.size(), sizeof words));
  switch (format) {
    case TexelFormat::r8:
    case TexelFormat::rgba8:
      for (std::size_t i = 0; i < texel.size(); ++i) color[i] = static_cast<float>(texel[i]) / 255;
      break;
    case TexelFormat::r16: color[0] = static_cast<float>(words[0]) / 65535; break;
    case TexelFormat::rgba16f:
      for (std::size_t i = 0; i < color.size(); ++i) color[i] = glm::unpackHalf1x16(words[i]);
      break;
    case TexelFormat::r16i:
      color[0] = std::bit_cast<float, std::int32_t>(static_cast<std::int16_t>(words[0]));
      break;
    case TexelFormat::r16ui:
    case TexelFormat::r32f:
    case TexelFormat::r32ui:
    case TexelFormat::rgba32f: std::memcpy(color.data(), texel.data(), texel.size()); break;
  }
  return color;
}

// Callers assume that nothing is in flight after a refusal, so this waits for the commands that were queued
// before it.
void wait_after_refusal(Driver& driver, ClEvent earlier, cl_int refusal) {
  Command queued;
  queued.event = std::move(earlier);
  try {
    driver.confirm_alive("the driver refused to fill an image with " + cl_status_name(refusal));
  } catch (const Error&) {
    if (driver.is_hung()) queued.event.detach();
    throw;
  }
  driver.await(queued);
}

// NVIDIA takes 5 ns to fill a texel, which is a sixth of a second for a brick of a volume. So a large box
// gets one row filled, and copies then double the filled part until the box is full.
cl_int fill_image(Driver& driver, const Enqueue& order, cl_mem image, const Part& part,
                  const std::array<float, 4>& color) {
  const Triple origin = origin_of(*part.box);
  const Triple whole = region_of(*part.box);
  Triple filled = part.bytes() < mib ? whole : Triple{whole[0], 1, 1};
  ClEvent last;
  cl_int status = clEnqueueFillImage(order.queue, image, color.data(), origin.data(), filled.data(),
                                     wait_count(order), wait_list(order), last.put());
  for (const std::size_t axis : {1, 2}) {
    while (status == CL_SUCCESS && filled[axis] < whole[axis]) {
      Triple to = origin;
      Triple region = filled;
      to[axis] += filled[axis];
      region[axis] = std::min(filled[axis], whole[axis] - filled[axis]);
      filled[axis] += region[axis];
      // Each copy waits for the one before, so that the last fails if any does.
      ClEvent before = std::exchange(last, {});
      cl_event after = before.get();
      status = clEnqueueCopyImage(order.queue, image, image, origin.data(), to.data(), region.data(), 1,
                                  &after, last.put());
      if (status != CL_SUCCESS) wait_after_refusal(driver, std::move(before), status);
    }
  }
  if (status == CL_SUCCESS && order.done != nullptr) *order.done = last.detach();
  return status;
}

}  // namespace

Part Part::whole(const Shape& shape) {
  Part part{.range = {0, shape.bytes}};
  if (shape.image) part.box = TexelBox{.extent = shape.image->extent};
  return part;
}

ClMemory create_memory(cl_context context, const Shape& shape, cl_int& status) {
  if (!shape.image)
    return ClMemory(clCreateBuffer(context, CL_MEM_READ_WRITE, shape.bytes, nullptr, &status));
  const cl_image_format format = to_cl(shape.image->format);
  const auto [width, height, depth] = shape.image->extent;
  const cl_mem_object_type type = depth > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  const cl_image_desc description{type, width, height, depth};
  return ClMemory(clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, &status));
}

// NVIDIA backs a CL_MEM_ALLOC_HOST_PTR buffer with as much device memory, so evicting into one would free
// nothing. Its cl_nv_create_buffer, which the Khronos headers lack, gives the host's part alone.
ClMemory create_pinned_buffer(const DeviceInfo& device, cl_context context, Bytes size, cl_int& status) {
  using CreateBufferNv =
      cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
  constexpr cl_bitfield location_host_nv = 1;
  const auto create_nv = reinterpret_cast<CreateBufferNv>(
      clGetExtensionFunctionAddressForPlatform(device.platform_id, "clCreateBufferNV"));
  return ClMemory(
      create_nv != nullptr
          ? create_nv(context, CL_MEM_READ_WRITE, location_host_nv, size, nullptr, &status)
          : clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr, &status));
}

PinnedMemory::PinnedMemory(const DeviceInfo& device, cl_context context, cl_command_queue queue, Bytes size)
    : queue_(ClQueue::retain(queue)) {
  cl_int status = CL_SUCCESS;
  pinned_ = create_pinned_buffer(device, context, size, status);
  void* data = status != CL_SUCCESS
                   ? nullptr
                   : clEnqueueMapBuffer(queue, pinned_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                        nullptr, nullptr, nullptr);
  if (data == nullptr) {
    pinned_.reset();
    pageable_.resize(size);
    data = pageable_.data();
  }
  bytes_ = {static_cast<std::byte*>(data), size};
}

PinnedMemory::~PinnedMemory() {
  if (!pinned_ || !unmaps_) return;
  clEnqueueUnmapMemObject(queue_.get(), pinned_.get(), bytes_.data(), 0, nullptr, nullptr);
  clFinish(queue_.get());
}

cl_int create_committed(Driver& driver, const Shape& shape, const std::string& name, ClMemory& memory) {
  cl_int status = CL_SUCCESS;
  ClMemory created = create_memory(driver.context(), shape, status);
  if (status != CL_SUCCESS) return status;
  Command fill;
  try {
    status = enqueue_zeros(driver, {driver.service_queue(), nullptr, fill.event.put()}, created.get(), shape);
    if (status == CL_SUCCESS) status = driver.await(fill);
    if (status != CL_SUCCESS)
      driver.confirm_alive("the driver refused to allocate '" + name + "' with " + cl_status_name(status));
  } catch (const Error&) {
    // Even releasing it may hang, if the refusal has broken the driver.
    if (driver.is_hung()) created.detach();
    throw;
  }
  if (status == CL_SUCCESS) memory = std::move(created);
  return status;
}

cl_int enqueue_write(const Enqueue& order, cl_mem memory, const Part& part, const std::byte* from) {
  if (part.box) {
    return clEnqueueWriteImage(order.queue, memory, CL_FALSE, origin_of(*part.box).data(),
                               region_of(*part.box).data(), 0, 0, from, wait_count(order), wait_list(order),
                               order.done);
  }
  return clEnqueueWriteBuffer(order.queue, memory, CL_FALSE, part.range.offset, part.range.size, from,
                              wait_count(order), wait_list(order), order.done);
}

cl_int enqueue_read(const Enqueue& order, cl_mem memory, const Part& part, std::byte* to) {
  if (part.box) {
    return clEnqueueReadImage(order.queue, memory, CL_FALSE, origin_of(*part.box).data(),
                              region_of(*part.box).data(), 0, 0, to, wait_count(order), wait_list(order),
                              order.done);
  }
  return clEnqueueReadBuffer(order.queue, memory, CL_FALSE, part.range.offset, part.range.size, to,
                             wait_count(order), wait_list(order), order.done);
}

cl_int enqueue_copy(const Enqueue& order, cl_mem from, const Part& from_part, cl_mem to,
                    const Part& to_part) {
  if (from_part.box) {
    return clEnqueueCopyImage(order.queue, from, to, origin_of(*from_part.box).data(),
                              origin_of(*to_part.box).data(), region_of(*from_part.box).data(),
                              wait_count(order), wait_list(order), order.done);
  }
  return clEnqueueCopyBuffer(order.queue, from, to, from_part.range.offset, to_part.range.offset,
                             from_part.range.size, wait_count(order), wait_list(order), order.done);
}

cl_int enqueue_zeros(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape) {
  constexpr std::array<std::byte, 16> zeros{};
  // Drivers fill fastest with a wide pattern.
  const std::size_t width = shape.image ? texel_bytes(shape.image->format)
                                        : std::size_t{1} << std::countr_zero(shape.bytes | zeros.size());
  return enqueue_fill(driver, order, memory, shape, Part::whole(shape), std::span(zeros).first(width));
}

cl_int enqueue_fill(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape, const Part& part,
                    std::span<const std::byte> pattern) {
  if (shape.image) return fill_image(driver, order, memory, part, fill_color(shape.image->format, pattern));
  return clEnqueueFillBuffer(order.queue, memory, pattern.data(), pattern.size(), part.range.offset,
                             part.range.size, wait_count(order), wait_list(order), order.done);
}

bool is_native_fill(std::size_t pattern_bytes, ByteRange range) {
  return std::has_single_bit(pattern_bytes) && pattern_bytes <= 128 && range.offset % pattern_bytes == 0;
}

}  // namespace tandem::detail
