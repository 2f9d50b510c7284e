#pragma once

#include <memory>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/descriptor.hpp>
#include <tandem/interop/detail/gl/context.hpp>

/// Device memory that other APIs can import. Vulkan provides it; failures are TransportFailures.
namespace tandem::detail {

class ExportedMemory {
 public:
  virtual ~ExportedMemory() = default;

  /// The size of the allocation, which is at least what was asked for.
  virtual Bytes size() const = 0;
  /// A new descriptor of it, for one import.
  virtual Descriptor open() const = 0;
};

/// Allocates memory that can be exported. It must be owned by a shared_ptr before it allocates.
class Exporter : public std::enable_shared_from_this<Exporter> {
 public:
  virtual ~Exporter() = default;

  /// The memory keeps its Exporter alive.
  virtual std::shared_ptr<ExportedMemory> allocate(Bytes bytes) = 0;
};

/// Whether this build has Vulkan's headers. Its loader is only looked for by `open_exporter`.
bool can_export();

/// Opens Vulkan on `card`. If several Vulkan drivers serve the card, it takes the one whose UUID is GL's
/// `driver`, since only that one's memory is sure to import.
std::unique_ptr<Exporter> open_exporter(const DeviceUuid& card, const DeviceUuid& driver);

}  // namespace tandem::detail
