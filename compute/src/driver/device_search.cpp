#include <tandem/compute/detail/device_search.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include <tandem/core/error.hpp>

#include "driver/query.hpp"

namespace tandem::detail {
namespace {

constexpr std::string_view rusticl_platform = "rusticl";
constexpr std::string_view pocl_platform = "Portable Computing Language";

// The list that a clGet...IDs call gives, with its leading arguments; empty if there is none.
template <class Id, class Call, class... Keys>
std::vector<Id> query_ids(Call call, Keys... keys) {
  cl_uint count = 0;
  if (!is_answered([&] { return call(keys..., 0, nullptr, &count); }) || count == 0) return {};
  std::vector<Id> ids(count);
  if (!is_answered([&] { return call(keys..., count, ids.data(), nullptr); })) return {};
  return ids;
}

void add_available_devices(cl_platform_id platform, std::vector<DeviceInfo>& devices) {
  for (cl_device_id id : query_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
    if (query_value<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_AVAILABLE) != CL_FALSE &&
        query_value<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE) {
      devices.push_back(describe_device(id));
    }
  }
}

bool is_too_old(const DeviceInfo& device) {
  return device.version.starts_with("OpenCL 1.0") || device.version.starts_with("OpenCL 1.1");
}

// The maker's own driver is the more complete one, and a card is better than an integrated GPU.
bool replaces_rusticl(const DeviceInfo& other, const DeviceInfo& of_rusticl) {
  return other.platform != rusticl_platform && other.kind == DeviceKind::gpu && !is_too_old(other) &&
         (!other.shares_host_memory || of_rusticl.shares_host_memory);
}

std::string why_empty(const std::string& platform) {
  if (platform == rusticl_platform) {
    return "RUSTICL_ENABLE must name your card's driver, such as radeonsi or iris, or llvmpipe for the CPU, "
           "before the first OpenCL call, and this version of Mesa must support it";
  }
  if (platform == pocl_platform) return "it needs a writable cache folder, so set POCL_CACHE_DIR to one";
  return "it finds no card that it supports, or you lack the right to use it";
}

[[noreturn]] void throw_no_driver(const std::vector<cl_platform_id>& platforms,
                                  const std::vector<UnusedDevice>& unused) {
  std::string message =
      platforms.empty() ? "no OpenCL driver is installed." : "no OpenCL device can be used.";
  bool has_rusticl = false;
  bool has_pocl = false;
  for (cl_platform_id platform : platforms) {
    const std::string name = query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    has_rusticl |= name == rusticl_platform;
    has_pocl |= name == pocl_platform;
    if (std::ranges::none_of(unused,
                             [&](const UnusedDevice& each) { return each.info.platform_id == platform; }))
      message += fmt::format(" The driver '{}' offers no device: {}.", name, why_empty(name));
  }
  for (const UnusedDevice& each : unused)
    message += fmt::format(" '{}' of '{}' is not used, because {}.", each.info.name, each.info.platform,
                           each.reason);
  message += ' ' + advice_on_drivers(has_rusticl, has_pocl);
  throw Error(ErrorCode::no_driver, "OpenCL", message);
}

}  // namespace

DeviceSearch sort_out(const std::vector<DeviceInfo>& offered, bool is_rusticl_unasked) {
  DeviceSearch search;
  for (const DeviceInfo& device : offered) {
    const auto other =
        std::ranges::find_if(offered, [&](const DeviceInfo& each) { return replaces_rusticl(each, device); });
    if (is_too_old(device)) {
      search.unused.push_back(
          {device, fmt::format("it has {}, and Tandem needs 1.2", device.version.substr(0, 10))});
    } else if (is_rusticl_unasked && device.platform == rusticl_platform && other != offered.end()) {
      search.unused.push_back(
          {device, fmt::format("'{}' offers a GPU, and you have not set RUSTICL_ENABLE", other->platform)});
    } else {
      search.usable.push_back(device);
      search.usable.back().index = search.usable.size() - 1;
    }
  }
  return search;
}

DeviceSearch search_devices() {
  const bool is_rusticl_unasked = enable_rusticl();
  const std::vector<cl_platform_id> platforms = query_ids<cl_platform_id>(clGetPlatformIDs);
  std::vector<DeviceInfo> offered;
  std::exception_ptr refusal;
  for (cl_platform_id platform : platforms) {
    try {
      add_available_devices(platform, offered);
    } catch (const Error&) {
      // One broken driver must not hide the others.
      refusal = std::current_exception();
    }
  }
  DeviceSearch search = sort_out(offered, is_rusticl_unasked);
  if (search.usable.empty() && refusal) std::rethrow_exception(refusal);
  if (search.usable.empty()) throw_no_driver(platforms, search.unused);
  return search;
}

}  // namespace tandem::detail
