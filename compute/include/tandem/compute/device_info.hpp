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

/// What kind of processor a device is.
enum class DeviceKind {
  gpu,          ///< A card or an integrated GPU.
  accelerator,  ///< Any device that is neither a GPU nor a CPU.
  cpu,          ///< The host's processors.
};

/// An identifier that OpenCL, OpenGL and Vulkan all give to the same card.
using DeviceUuid = std::array<std::uint8_t, 16>;

/// What a driver says about one OpenCL device.
struct DeviceInfo {
  std::size_t index = 0;                 ///< Its place in `list_devices()`.
  cl_platform_id platform_id = nullptr;  ///< The handle of its platform.
  cl_device_id id = nullptr;             ///< Its handle.
  DeviceKind kind = DeviceKind::cpu;     ///< What kind of processor it is.
  std::string name;                      ///< The device's name.
  std::string vendor;                    ///< Its maker.
  std::string platform;                  ///< The name of its platform.
  std::string version;                   ///< Its version of OpenCL, as in "OpenCL 3.0 CUDA".
  std::string driver;                    ///< The driver's own version.
  std::vector<std::string> extensions;   ///< The extensions that it lists.
  std::optional<DeviceUuid> uuid;        ///< Set if it has `cl_khr_device_uuid`.
  Bytes memory = 0;                      ///< The size of its global memory.
  Bytes max_allocation = 0;              ///< The size of the largest buffer.
  Bytes local_memory = 0;                ///< The local memory of one work-group.
  unsigned compute_units = 0;            ///< The number of compute units.
  unsigned clock_mhz = 0;                ///< Its highest clock rate.
  std::size_t max_group_size = 0;        ///< The most work items in one group.
  bool shares_host_memory = false;       ///< True for a CPU or an integrated GPU.
  bool has_images = false;               ///< Whether it supports images.

  /// Whether `extensions` holds this name.
  bool has_extension(std::string_view extension) const;
};

/// Every available device that builds OpenCL 1.2. Throws `no_driver`, with advice, if there is none. It sets
/// an unset RUSTICL_ENABLE. Call it before making a GL context: some drivers find no device afterwards.
std::vector<DeviceInfo> list_devices();

/// The device with this index, or whose name, vendor or platform holds this text in any letter case. If
/// several match, or the selector is empty, it takes the best: a card with its own memory, then any GPU, then
/// the rest. Throws `no_device`, listing them all, if none matches.
DeviceInfo choose_device(std::span<const DeviceInfo> devices, std::string_view selector = {});

}  // namespace tandem
