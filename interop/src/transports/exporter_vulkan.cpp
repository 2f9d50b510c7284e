#define VK_NO_PROTOTYPES
#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <vector>

#include "system/system.hpp"
#include "transports/cl_side.hpp"
#include "transports/exporter.hpp"

namespace tandem::detail {
namespace {

constexpr VkExternalMemoryHandleTypeFlagBits opaque_descriptor = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkBufferUsageFlags buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

void check_vulkan(const char* action, VkResult result) {
  if (result < VK_SUCCESS)
    throw TransportFailure("Vulkan",
                           fmt::format("could not {} (VkResult {})", action, static_cast<int>(result)));
}

class VulkanInstance {
 public:
  VulkanInstance() : find_(reinterpret_cast<PFN_vkGetInstanceProcAddr>(find_vulkan_entry())) {
    if (find_ == nullptr) throw TransportFailure("Vulkan", "is not installed");
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "Tandem",
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    check_vulkan("start", function<PFN_vkCreateInstance>("vkCreateInstance")(&info, nullptr, &instance_));
  }
  ~VulkanInstance() { function<PFN_vkDestroyInstance>("vkDestroyInstance")(instance_, nullptr); }
  VulkanInstance(const VulkanInstance&) = delete;
  VulkanInstance& operator=(const VulkanInstance&) = delete;

  VkInstance get() const { return instance_; }
  template <class Pointer>
  Pointer function(const char* name) const {
    return reinterpret_cast<Pointer>(find_(instance_, name));
  }

 private:
  PFN_vkGetInstanceProcAddr find_;
  VkInstance instance_ = VK_NULL_HANDLE;
};

#define TANDEM_VULKAN(name) instance_.function<PFN_##name>(#name)

class VulkanExporter final : public Exporter {
 public:
  VulkanExporter(const DeviceUuid& card, const DeviceUuid& driver) : card_(find_card(card, driver)) {
    require_exportable();
    // Nothing is ever submitted, but a device must have a queue.
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const char* const extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    check_vulkan("open the card", TANDEM_VULKAN(vkCreateDevice)(card_, &info, nullptr, &device_));
  }
  ~VulkanExporter() override { TANDEM_VULKAN(vkDestroyDevice)(device_, nullptr); }

  std::shared_ptr<ExportedMemory> allocate(Bytes bytes) override {
    const VkMemoryRequirements needs = buffer_needs(bytes);
    const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                              .handleTypes = opaque_descriptor};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &exported,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = device_memory_type(needs.memoryTypeBits)};
    return std::make_shared<Memory>(std::static_pointer_cast<VulkanExporter>(shared_from_this()), info);
  }

 private:
  class Memory final : public ExportedMemory {
   public:
    Memory(std::shared_ptr<VulkanExporter> owner, const VkMemoryAllocateInfo& info)
        : owner_(std::move(owner)), size_(info.allocationSize) {
      check_vulkan("allocate",
                   owner_->TANDEM_VULKAN(vkAllocateMemory)(owner_->device_, &info, nullptr, &memory_));
    }
    ~Memory() override { owner_->TANDEM_VULKAN(vkFreeMemory)(owner_->device_, memory_, nullptr); }

    Bytes size() const override { return size_; }
    Descriptor open() const override {
      const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                      .memory = memory_,
                                      .handleType = opaque_descriptor};
      int number = -1;
      check_vulkan("export", owner_->TANDEM_VULKAN(vkGetMemoryFdKHR)(owner_->device_, &info, &number));
      return Descriptor(number);
    }

   private:
    std::shared_ptr<VulkanExporter> owner_;
    Bytes size_;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
  };

  VkPhysicalDevice find_card(const DeviceUuid& uuid, const DeviceUuid& driver) const {
    std::vector<VkPhysicalDevice> cards(64);
    auto count = static_cast<std::uint32_t>(cards.size());
    check_vulkan("list the cards",
                 TANDEM_VULKAN(vkEnumeratePhysicalDevices)(instance_.get(), &count, cards.data()));
    cards.resize(count);
    VkPhysicalDevice found = VK_NULL_HANDLE;
    for (VkPhysicalDevice card : cards) {
      VkPhysicalDeviceProperties basics{};
      TANDEM_VULKAN(vkGetPhysicalDeviceProperties)(card, &basics);
      if (basics.apiVersion < VK_API_VERSION_1_1) continue;
      VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
      VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                             .pNext = &identity};
      TANDEM_VULKAN(vkGetPhysicalDeviceProperties2)(card, &properties);
      if (!std::ranges::equal(identity.deviceUUID, uuid)) continue;
      if (found == VK_NULL_HANDLE || std::ranges::equal(identity.driverUUID, driver)) found = card;
    }
    if (found == VK_NULL_HANDLE) throw TransportFailure("Vulkan", "has no driver for this card");
    return found;
  }

  // Allocating memory for an export that is not offered is undefined, rather than an error.
  void require_exportable() const {
    const VkPhysicalDeviceExternalBufferInfo wanted{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = buffer_usage,
        .handleType = opaque_descriptor};
    VkExternalBufferProperties offered{.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    TANDEM_VULKAN(vkGetPhysicalDeviceExternalBufferProperties)(card_, &wanted, &offered);
    const VkExternalMemoryFeatureFlags features = offered.externalMemoryProperties.externalMemoryFeatures;
    if ((features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0 ||
        (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0) {
      throw TransportFailure("Vulkan", "cannot export plain memory from this card");
    }
  }

  // The memory is never bound to a Vulkan buffer. A temporary buffer is created only to learn the size and
  // the memory types that it needs.
  VkMemoryRequirements buffer_needs(Bytes bytes) const {
    const VkExternalMemoryBufferCreateInfo external{
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = opaque_descriptor};
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = &external,
                                  .size = bytes,
                                  .usage = buffer_usage};
    VkBuffer buffer = VK_NULL_HANDLE;
    check_vulkan("describe a buffer", TANDEM_VULKAN(vkCreateBuffer)(device_, &info, nullptr, &buffer));
    VkMemoryRequirements needs{};
    TANDEM_VULKAN(vkGetBufferMemoryRequirements)(device_, buffer, &needs);
    TANDEM_VULKAN(vkDestroyBuffer)(device_, buffer, nullptr);
    return needs;
  }

  std::uint32_t device_memory_type(std::uint32_t allowed) const {
    VkPhysicalDeviceMemoryProperties memory{};
    TANDEM_VULKAN(vkGetPhysicalDeviceMemoryProperties)(card_, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool is_on_card =
          (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
      if (is_on_card && ((allowed >> type) & 1U) != 0) return type;
    }
    throw TransportFailure("Vulkan", "cannot export the card's memory");
  }

  VulkanInstance instance_;
  VkPhysicalDevice card_;
  VkDevice device_ = VK_NULL_HANDLE;
};

#undef TANDEM_VULKAN

}  // namespace

bool can_export() { return true; }

std::unique_ptr<Exporter> open_exporter(const DeviceUuid& card, const DeviceUuid& driver) {
  return std::make_unique<VulkanExporter>(card, driver);
}

}  // namespace tandem::detail
