#include <tandem/compute/device.hpp>

#include <fmt/ranges.h>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "driver/query.hpp"
#include "runtime/runtime.hpp"

namespace tandem {
namespace {

using detail::ManagedResource;
using detail::Runtime;
using detail::runtime_of;
using detail::Shape;

void require_allocatable(const DeviceInfo& info, const std::string& name, Bytes bytes) {
  if (bytes <= info.max_allocation) return;
  throw make_error(
      ErrorCode::too_large, name,
      "'{}' is {}, and one allocation on '{}' can be at most {}. Split it, for instance as a ChunkedBuffer.",
      name, format_bytes(bytes), info.name, format_bytes(info.max_allocation));
}

bool is_same_format(cl_image_format a, cl_image_format b) {
  return a.image_channel_order == b.image_channel_order &&
         a.image_channel_data_type == b.image_channel_data_type;
}

void require_supported(const detail::Driver& driver, const std::string& name, const ImageLayout& layout) {
  const DeviceInfo& info = driver.info();
  const auto [width, height, depth] = layout.extent;
  if (width == 0 || height == 0 || depth == 0) {
    throw make_error(ErrorCode::invalid_argument, name, "the image '{}' has a side of 0 texels.", name);
  }
  const bool is_3d = depth > 1;
  std::array<cl_image_format, 512> formats{};
  cl_uint count = 0;
  if (info.has_images) {
    check_cl(clGetSupportedImageFormats(driver.context(), CL_MEM_READ_WRITE,
                                        is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D, formats.size(),
                                        formats.data(), &count),
             "clGetSupportedImageFormats", name);
  }
  const auto is_wanted = [&](cl_image_format format) { return is_same_format(format, to_cl(layout.format)); };
  if (std::ranges::none_of(formats, is_wanted)) {
    throw make_error(
        ErrorCode::unsupported, name,
        "'{}' has no {} images in the format {}, which '{}' needs. Use a buffer or another format.",
        info.name, is_3d ? "3D" : "2D", to_string(layout.format), name);
  }

  const auto limit = [&](cl_device_info key) {
    return detail::query_value<std::size_t>(clGetDeviceInfo, info.id, key);
  };
  const Extent most = is_3d ? Extent{limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                                     limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)}
                            : Extent{limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
  if (width > most.width || height > most.height || depth > most.depth) {
    throw make_error(ErrorCode::too_large, name,
                     "the image '{}' is {}x{}x{}, and '{}' allows at most {}x{}x{}. Split it into tiles.",
                     name, width, height, depth, info.name, most.width, most.height, most.depth);
  }
  require_allocatable(info, name, layout.bytes());
}

/// The type of a `cl_mem`, or 0 if it is not of this context.
cl_mem_object_type type_in_context(cl_mem memory, cl_context context) {
  if (memory == nullptr ||
      detail::query_value<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != context)
    return 0;
  return detail::query_value<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE);
}

ImageLayout layout_of_borrowed(const std::string& name, cl_mem image) {
  const auto side = [&](cl_image_info key) {
    return std::max<std::size_t>(detail::query_value<std::size_t>(clGetImageInfo, image, key), 1);
  };
  const auto given = detail::query_value<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT);
  std::vector<std::string_view> names;
  for (const TexelFormat format : all_texel_formats) {
    if (is_same_format(given, to_cl(format)))
      return {{side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), side(CL_IMAGE_DEPTH)}, format};
    names.push_back(to_string(format));
  }
  throw make_error(
      ErrorCode::unsupported, name,
      "'{}' cannot be borrowed: its channels ({:#x}) and type ({:#x}) are none of the formats {}.", name,
      given.image_channel_order, given.image_channel_data_type, fmt::join(names, ", "));
}

std::shared_ptr<detail::HandleState> add_borrowed(Runtime& runtime, std::string name, const Shape& shape,
                                                  cl_mem memory) {
  const detail::LedgerLine need{name, shape.bytes};
  runtime.residency.ledger().require_fit(name, {&need, 1}, need.bytes);
  runtime.residency.make_room(need.bytes, fmt::format("for '{}'", name));
  auto state = runtime.add_entry(std::move(name), shape, {});
  runtime.residency.borrow(state->resource<ManagedResource>(runtime), memory);
  return state;
}

cl_mem allocate_unmanaged(Runtime& runtime, const std::string& name, const Shape& shape) {
  runtime.driver.require_alive();
  ClMemory memory;
  const Bytes charged = std::min(shape.bytes, runtime.residency.ledger().used());
  runtime.residency.retry().with_eviction({"allocate", name, {}, charged}, [&] {
    return runtime.residency.heap().allocate_reserved(shape, name, memory);
  });
  return memory.detach();
}

void require_movable(const Runtime* runtime) {
  if (runtime == nullptr || runtime->is_movable) return;
  const std::string& name = runtime->driver.info().name;
  throw make_error(
      ErrorCode::invalid_argument, name,
      "the Device '{}' belongs to a Bridge or an App, so it cannot be moved from or assigned to. "
      "Keep a reference to it instead.",
      name);
}

}  // namespace

Device::Device(const DeviceOptions& options) : Device(AdoptedContext{}, options) {}
Device::Device(const AdoptedContext& context, const DeviceOptions& options)
    : runtime_(new Runtime(context, options)) {
  runtime_->device = this;
}
Device::Device(Device&& other) noexcept(false) { *this = std::move(other); }

Device& Device::operator=(Device&& other) noexcept(false) {
  require_movable(runtime_.get());
  require_movable(other.runtime_.get());
  runtime_ = std::move(other.runtime_);
  if (runtime_) runtime_->device = this;
  return *this;
}

Device::~Device() = default;

Runtime& detail::runtime_of(const Device& device) {
  if (device.runtime_) return *device.runtime_;
  throw Error(ErrorCode::closed, {}, "a Device was used after it had been moved from.");
}

Runtime& Device::runtime() const { return runtime_of(*this).enter(); }

const DeviceInfo& Device::info() const { return runtime_of(*this).driver.info(); }
const Logger& Device::log() const { return runtime_of(*this).driver.log(); }
cl_context Device::context() const { return runtime_of(*this).driver.context(); }
cl_command_queue Device::queue() const { return runtime_of(*this).driver.kernel_queue(); }
Journal& detail::journal_of(const Device& device) { return runtime_of(device).driver.journal(); }
const MemoryOptions& Device::memory_options() const { return runtime_of(*this).memory_options; }

Program Device::program(const std::filesystem::path& file, ProgramOptions options) {
  Runtime& entered = runtime();
  return Program(entered.add(std::make_unique<detail::ProgramResource>(
                                 entered.driver, file, std::move(options), &entered.build_observer),
                             file.string()));
}

Program Device::program_from_text(SourceText source, ProgramOptions options) {
  Runtime& entered = runtime();
  std::string name = source.name;
  return Program(
      entered.add(std::make_unique<detail::ProgramResource>(entered.driver, std::move(source),
                                                            std::move(options), &entered.build_observer),
                  std::move(name)));
}

UntypedBuffer Device::untyped_buffer(std::string name, Bytes bytes, Source<std::byte> source) {
  require_allocatable(info(), name, bytes);
  return UntypedBuffer(runtime().add_entry(std::move(name), {bytes}, std::move(source)));
}

DynamicBuffer Device::buffer(std::string name, ValueType element, std::size_t count,
                             Source<std::byte> source) {
  detail::check_element(name, element);
  return {untyped_buffer(std::move(name), detail::bytes_of(count, element.bytes), std::move(source)),
          element};
}

UntypedImage Device::untyped_image(std::string name, const ImageLayout& layout, Source<std::byte> source) {
  require_supported(runtime().driver, name, layout);
  return UntypedImage(runtime().add_entry(std::move(name), Shape::of(layout), std::move(source)));
}

UntypedBuffer Device::borrow_untyped(std::string name, cl_mem memory) {
  Runtime& entered = runtime();
  if (type_in_context(memory, context()) != CL_MEM_OBJECT_BUFFER) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "'{}' cannot be borrowed: it is not a buffer of this Device's context.", name);
  }
  const auto bytes = detail::query_value<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  return UntypedBuffer(add_borrowed(entered, std::move(name), {bytes}, memory));
}

UntypedImage Device::borrow_image(std::string name, cl_mem image) {
  Runtime& entered = runtime();
  const cl_mem_object_type type = type_in_context(image, context());
  if (type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE3D) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "'{}' cannot be borrowed: it is not a 2D or 3D image of this Device's context.", name);
  }
  const Shape shape = Shape::of(layout_of_borrowed(name, image));
  return UntypedImage(add_borrowed(entered, std::move(name), shape, image));
}

void Device::end_frame() { runtime().end_frame(); }

void Device::finish() {
  Runtime& entered = runtime();
  entered.timeline.wait(entered.timeline.issue());
  entered.residency.finish_write_backs();
  entered.prefetcher.finish();
  entered.throw_violation();
}

void Device::set_budget(Budget budget) {
  Runtime& entered = runtime();
  entered.memory_options.budget = budget;
  entered.residency.ledger().governor().request(budget);
  entered.enforce_budgets("as the budget was lowered");
}

void Device::set_host_budget(Budget budget) {
  Runtime& entered = runtime();
  entered.memory_options.host_budget = budget;
  entered.residency.backing().set_budget(budget);
  entered.residency.finish_write_backs();
  entered.prefetcher.finish();
  entered.enforce_budgets("to fit the budget");
}

void Device::set_policy(Policy policy) {
  runtime().residency.planner().set_policy(policy);
  runtime_of(*this).memory_options.policy = policy;
}

void detail::set_free_memory_reader(Device& device, FreeMemoryReader reader) {
  runtime_of(device).enter().set_free_memory_reader(std::move(reader));
}

MemoryStats Device::stats() const {
  Runtime& entered = runtime();
  MemoryStats stats = entered.residency.ledger().snapshot();
  entered.residency.backing().report(stats);
  stats.saved_by_packing = entered.residency.packed().saved();
  stats.policy = entered.memory_options.policy;
  return stats;
}

std::vector<BufferInfo> Device::buffers(BufferId after, std::size_t most) const {
  return runtime().table(after, most);
}

void detail::set_pinned(Device& device, BufferId id, bool pinned) {
  Runtime& entered = runtime_of(device).enter();
  if (auto* entry = dynamic_cast<ManagedResource*>(entered.find(id))) entered.set_pinned(*entry, pinned);
}

void detail::set_profiling(Device& device, bool on) { runtime_of(device).enter().driver.set_profiling(on); }

void detail::record_uses(Device& device, std::function<void(std::string_view line)> write) {
  std::optional<detail::UseRecorder>& recorder = runtime_of(device).enter().recorder;
  if (write) {
    recorder.emplace(std::move(write));
  } else {
    recorder.reset();
  }
}

cl_mem detail::allocate_reserved(Device& device, const std::string& name, Bytes bytes) {
  require_allocatable(device.info(), name, bytes);
  // OpenCL refuses a buffer of 0 bytes.
  return allocate_unmanaged(runtime_of(device).enter(), name, {std::max<Bytes>(bytes, 1)});
}

cl_mem detail::allocate_reserved(Device& device, const std::string& name, const ImageLayout& layout) {
  Runtime& entered = runtime_of(device).enter();
  require_supported(entered.driver, name, layout);
  return allocate_unmanaged(entered, name, Shape::of(layout));
}

}  // namespace tandem
