#include "vulkan_presence.hpp"

#ifdef TANDEM_HAS_VULKAN
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <future>
#include <span>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::test {
namespace {

bool has_vulkan_driver(PFN_vkGetInstanceProcAddr find, const DeviceUuid& uuid) {
  VkInstance instance = VK_NULL_HANDLE;
#define TANDEM_VULKAN(name) reinterpret_cast<PFN_##name>(find(instance, #name))
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  if (TANDEM_VULKAN(vkCreateInstance)(&info, nullptr, &instance) != VK_SUCCESS) return false;
  std::array<VkPhysicalDevice, 64> cards{};
  std::uint32_t count = cards.size();
  if (TANDEM_VULKAN(vkEnumeratePhysicalDevices)(instance, &count, cards.data()) < VK_SUCCESS) count = 0;
  const bool found = std::ranges::any_of(std::span(cards).first(count), [&](VkPhysicalDevice card) {
    VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &identity};
    TANDEM_VULKAN(vkGetPhysicalDeviceProperties2)(card, &properties);
    return std::ranges::equal(identity.deviceUUID, uuid);
  });
  TANDEM_VULKAN(vkDestroyInstance)(instance, nullptr);
#undef TANDEM_VULKAN
  return found;
}

}  // namespace

std::optional<std::string> why_no_vulkan() {
  void* const loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (loader == nullptr) return "Vulkan's loader is not installed";
  const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
  const DeviceUuid card = gl::context_info().uuid.value_or(DeviceUuid{});
  // Closing Vulkan may leave its thread with no current GL context.
  if (std::async(std::launch::async, has_vulkan_driver, find, card).get()) return std::nullopt;
  return "Vulkan has no driver for this card; for llvmpipe, that is Mesa's lavapipe";
}

}  // namespace tandem::test
#else
std::optional<std::string> tandem::test::why_no_vulkan() { return "this build has no Vulkan"; }
#endif
