#pragma once

#include <map>
#include <string>
#include <string_view>

#include <tandem/compute/device.hpp>
#include <tandem/engine/options.hpp>

namespace tandem::engine {

/// Returns `name` with "*" in place of each run of digits, so that "tile[7]" is in the group "tile[*]".
std::string group_name(std::string_view name);

/// Keeps the pins and priorities that the user has chosen, by the names of buffers and groups, and applies
/// them to the buffers that exist and to those that come later.
class BufferChoices {
 public:
  using Settings = std::map<std::string, BufferSettings>;

  explicit BufferChoices(Settings saved) : settings_(std::move(saved)) {}

  const Settings& settings() const { return settings_; }

  /// Takes in the fields of `change` that are set. Those of a group replace those of its members.
  void choose(const std::string& name, const BufferSettings& change);
  /// Call it once a frame, after drawing, when the floor is known. It visits a few thousand buffers at most.
  void apply(Device& device);
  /// Unpins what the user has pinned, until the next choice, since the frame needs the room. Returns whether
  /// there was any.
  bool release_pins(Device& device);
  /// Forgets all choices, and gives each buffer back what the program had set.
  void reset(Device& device);

 private:
  void apply_to(Device& device, const BufferInfo& buffer);
  /// Leaves the buffer as it is, with a warning, if there is no room for it.
  void pin(Device& device, const BufferInfo& buffer);
  void forget_gone_buffers(const Device& device);

  Settings settings_;
  /// What the program had set, for each field that a choice has changed.
  std::map<BufferId, BufferSettings> originals_;
  std::size_t originals_to_prune_at_ = 0;
  /// The last buffer that the present choices have been applied to.
  BufferId visited_{};
  bool are_pins_released_ = false;
  bool has_warned_ = false;
};

}  // namespace tandem::engine
