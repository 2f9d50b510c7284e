#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <tandem/compute/arg.hpp>

namespace tandem {
class Device;
}

namespace tandem::detail {

/// Stands for the contents of one buffer, image or shared object at one moment, and does not keep it alive.
/// Equal revisions mean equal contents. A declared read by the program's own code starts a new revision too,
/// since it may have written.
struct Revision {
  std::weak_ptr<const void> memory;
  std::uint64_t number = 0;

  bool operator==(const Revision& other) const {
    return number == other.number && !memory.owner_before(other.memory) && !other.memory.owner_before(memory);
  }
};

/// The revision of the memory that `arg` refers to. There is none for any other argument, or while other code
/// holds the memory and could write it at any time. It calls no driver.
std::optional<Revision> revision_of(Device& device, const Arg& arg);

}  // namespace tandem::detail
