#include <tandem/compute/device_info.hpp>

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/detail/device_search.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>

#include "driver/query.hpp"

namespace tandem {
namespace {

auto device_rank(const DeviceInfo& device) {
  const bool gpu = device.kind == DeviceKind::gpu;
  return std::tuple(gpu && !device.shares_host_memory, gpu, device.kind == DeviceKind::accelerator,
                    std::uint64_t{device.compute_units} * device.clock_mhz, device.memory);
}

bool is_named_by(const DeviceInfo& device, const std::string& lower_case) {
  return to_lower(device.name + '\n' + device.vendor + '\n' + device.platform).find(lower_case) !=
         std::string::npos;
}

}  // namespace

bool DeviceInfo::has_extension(std::string_view extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

DeviceInfo detail::describe_device(cl_device_id id) {
  const auto text = [id](cl_device_info key) { return detail::query_text(clGetDeviceInfo, id, key); };
  const auto number = [id]<class T>(T, cl_device_info key) {
    return detail::query_value<T>(clGetDeviceInfo, id, key);
  };
  DeviceInfo info;
  info.id = id;
  info.platform_id = number(cl_platform_id{}, CL_DEVICE_PLATFORM);
  const cl_device_type type = number(cl_device_type{}, CL_DEVICE_TYPE);
  // A simulator such as Oclgrind claims every type, and counts as a CPU.
  if ((type & CL_DEVICE_TYPE_CPU) == 0)
    info.kind = (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceKind::gpu : DeviceKind::accelerator;
  info.name = text(CL_DEVICE_NAME);
  info.vendor = text(CL_DEVICE_VENDOR);
  info.platform = detail::query_text(clGetPlatformInfo, info.platform_id, CL_PLATFORM_NAME);
  info.version = text(CL_DEVICE_VERSION);
  info.driver = text(CL_DRIVER_VERSION);
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  for (const std::string_view extension : split_words(extensions)) info.extensions.emplace_back(extension);
  if (info.has_extension("cl_khr_device_uuid")) info.uuid = number(DeviceUuid{}, CL_DEVICE_UUID_KHR);
  info.memory = number(cl_ulong{}, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_allocation = number(cl_ulong{}, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory = number(cl_ulong{}, CL_DEVICE_LOCAL_MEM_SIZE);
  info.compute_units = number(cl_uint{}, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clock_mhz = number(cl_uint{}, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.max_group_size = number(std::size_t{}, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  info.shares_host_memory =
      info.kind == DeviceKind::cpu || number(cl_bool{}, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  info.has_images = number(cl_bool{}, CL_DEVICE_IMAGE_SUPPORT) != 0;
  return info;
}

DeviceInfo detail::describe_adopted(cl_context context, cl_device_id device,
                                    std::span<const DeviceInfo> listed) {
  std::array<cl_device_id, 64> ids{device};
  if (device == nullptr) {
    check_cl(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof ids, ids.data(), nullptr),
             "clGetContextInfo", "the adopted context");
  }
  // A sub-device is not among the listed devices, so it is described afresh.
  const auto found = std::ranges::find(listed, ids[0], &DeviceInfo::id);
  return found != listed.end() ? *found : describe_device(ids[0]);
}

std::vector<DeviceInfo> list_devices() { return detail::search_devices().usable; }

bool detail::is_selected(const DeviceInfo& device, std::string_view selector) {
  const std::string wanted = to_lower(trim(selector));
  // One or two digits are an index; more are part of a name, as in "4090".
  const bool by_index =
      !wanted.empty() && wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  return by_index ? device.index == parse_number<std::size_t>(wanted) : is_named_by(device, wanted);
}

DeviceInfo choose_device(std::span<const DeviceInfo> devices, std::string_view selector) {
  const DeviceInfo* best = nullptr;
  for (const DeviceInfo& device : devices) {
    if (detail::is_selected(device, selector) &&
        (best == nullptr || device_rank(device) > device_rank(*best)))
      best = &device;
  }
  if (best != nullptr) return *best;

  std::string message = fmt::format("no OpenCL device matches '{}'. Choose one by index or name:", selector);
  for (const DeviceInfo& device : devices) {
    message += fmt::format("\n  {}  {} ({})", device.index, device.name, device.platform);
  }
  throw Error(ErrorCode::no_device, std::string(selector), message);
}

}  // namespace tandem
