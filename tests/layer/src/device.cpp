// The answers to queries about the platform and the device.

#include <cstdlib>
#include <sstream>
#include <string>

#include "driver.hpp"

namespace tandem::test::layer {
namespace {

cl_int answer_text(const std::string& text, std::size_t room, void* value, std::size_t* size) {
  return answer(std::as_bytes(std::span(text.c_str(), text.size() + 1)), room, value, size);
}

std::string listed_extensions(cl_device_id device) {
  std::string listed(16384, '\0');
  real().clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, listed.size(), listed.data(), nullptr);
  listed.resize(listed.find('\0'));
  const SharingBehaviour& sharing = behaviour().sharing;
  if (sharing.emulated && sharing.listed) listed += " cl_khr_gl_sharing";
  if (emulates_external_memory()) listed += " cl_khr_device_uuid cl_khr_external_memory_opaque_fd";
  if (sharing.lists_gl_event) listed += " cl_khr_gl_event";
  if (behaviour().memory.reports_free_memory) listed += " cl_amd_device_attribute_query";

  std::istringstream names(listed);
  std::string shown;
  for (std::string name; names >> name;) {
    if (behaviour().hidden_extensions.view().find(name) == std::string_view::npos) shown += name + ' ';
  }
  return shown;
}

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* value,
                   std::size_t* size) {
  const std::scoped_lock lock(driver().mutex);
  const MemoryBehaviour& memory = behaviour().memory;
  const cl_ulong stated = memory.stated_size != 0 ? memory.stated_size : memory.capacity;
  const cl_ulong largest = memory.largest_allocation != 0 ? memory.largest_allocation : stated;
  const auto say = [&](const auto& result) { return answer_with(result, room, value, size); };

  if (name == CL_DEVICE_EXTENSIONS) return answer_text(listed_extensions(device), room, value, size);
  if (name == CL_DRIVER_VERSION && !behaviour().driver_version.view().empty()) {
    return answer_text(std::string(behaviour().driver_version.view()), room, value, size);
  }
  if (name == CL_DEVICE_VERSION && !behaviour().opencl_version.view().empty()) {
    return answer_text(std::string(behaviour().opencl_version.view()), room, value, size);
  }
  if (name == CL_DEVICE_UUID_KHR && emulates_external_memory()) return say(behaviour().external_memory_uuid);
  if (behaviour().discrete || behaviour().integrated) {
    if (name == CL_DEVICE_TYPE) return say(cl_device_type{CL_DEVICE_TYPE_GPU});
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) return say(cl_bool{behaviour().integrated});
  }
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE && stated != 0) return say(stated);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && largest != 0) return say(largest);
  if (name == CL_DEVICE_GLOBAL_FREE_MEMORY_AMD && memory.reports_free_memory) {
    // The total, then the largest block.
    const std::size_t kibibytes = free_reading() / kib;
    return room == sizeof(kibibytes) ? say(kibibytes) : say(std::array{kibibytes, kibibytes});
  }
  return real().clGetDeviceInfo(device, name, room, value, size);
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* value,
                     std::size_t* size) {
  if (name == CL_PLATFORM_NAME && behaviour().is_rusticl) return answer_text("rusticl", room, value, size);
  return real().clGetPlatformInfo(platform, name, room, value, size);
}

bool is_disabled_rusticl() {
  const char* const enabled = std::getenv("RUSTICL_ENABLE");
  return behaviour().is_rusticl && (enabled == nullptr || std::strstr(enabled, "radeonsi") == nullptr);
}

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                  cl_uint* count) {
  const std::scoped_lock lock(driver().mutex);
  if (is_disabled_rusticl() || (behaviour().blind_after_gl && !counters().enumerated && has_gl_context())) {
    if (count != nullptr) *count = 0;
    return CL_DEVICE_NOT_FOUND;
  }
  counters().enumerated = true;
  return real().clGetDeviceIDs(platform, type, room, devices, count);
}

}  // namespace

void install_device(cl_icd_dispatch& table) {
  table.clGetDeviceInfo = device_info;
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = device_ids;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    if (std::string_view(name) == "clCreateBufferNV") return host_buffer_function();
    if (void* const function = sharing_function(name)) return function;
    return external_memory_function(name, real().clGetExtensionFunctionAddressForPlatform(platform, name));
  };
}

}  // namespace tandem::test::layer
