#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/compute/cl_types.hpp>
#include <tandem/core/bytes.hpp>

namespace tandem {

enum class DeviceKind { gpu, accelerator, cpu };

/// Names one card in OpenCL, OpenGL and Vulkan alike.
using DeviceUuid = std::array<std::uint8_t, 16>;

/// What a driver says about one OpenCL device.
struct DeviceInfo {
  std::size_t index = 0;  ///< Its place in `list_devices()`.
  cl_platform_id platform_id = nullptr;
  cl_device_id id = nullptr;
  DeviceKind kind = DeviceKind::cpu;
  std::string name;
  std::string vendor;
  std::string platform;
  std::string version;  ///< Of OpenCL, as in "OpenCL 3.0 CUDA".
  std::string driver;   ///< The driver's own version.
  std::vector<std::string> extensions;
  std::optional<DeviceUuid> uuid;
  Bytes memory = 0;
  Bytes max_allocation = 0;
  Bytes local_memory = 0;
  unsigned compute_units = 0;
  unsigned clock_mhz = 0;
  std::size_t max_group_size = 0;
  bool shares_host_memory = false;
  bool has_images = false;

  bool has_extension(std::string_view extension) const;
};

/// Every available device that builds OpenCL 1.2. Throws `no_driver`, with advice, if there is none. It sets
/// an unset RUSTICL_ENABLE. Call it before making a GL context: some drivers find no device afterwards.
std::vector<DeviceInfo> list_devices();

/// The device with this index, or whose name, vendor or platform holds this text in any letter case. Among
/// several, and for an empty selector, the best: a card with its own memory, then any GPU, then the rest.
/// Throws `no_device`, listing them all.
DeviceInfo choose_device(std::span<const DeviceInfo> devices, std::string_view selector = {});

}  // namespace tandem
