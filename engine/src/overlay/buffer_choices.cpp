#include "overlay/buffer_choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/detail/tuning.hpp>

namespace tandem::engine {
namespace {

void take_set_fields(BufferSettings& settings, const BufferSettings& change) {
  if (change.pinned) settings.pinned = change.pinned;
  if (change.priority) settings.priority = change.priority;
}

}  // namespace

std::string group_name(std::string_view name) {
  std::string group;
  bool is_in_digits = false;
  for (const char character : name) {
    const bool is_digit = character >= '0' && character <= '9';
    if (!is_digit || !is_in_digits) group += is_digit ? '*' : character;
    is_in_digits = is_digit;
  }
  return group;
}

void BufferChoices::choose(const std::string& name, const BufferSettings& change) {
  if (name.find('*') != std::string::npos) {
    for (auto& [member, settings] : settings_) {
      if (group_name(member) != name) continue;
      if (change.pinned) settings.pinned.reset();
      if (change.priority) settings.priority.reset();
    }
    std::erase_if(settings_,
                  [](const auto& entry) { return !entry.second.pinned && !entry.second.priority; });
  }
  take_set_fields(settings_[name], change);
  visited_ = {};
  are_pins_released_ = has_warned_ = false;
}

void BufferChoices::apply(Device& device) {
  if (settings_.empty()) return;
  for (const BufferInfo& buffer : device.buffers(visited_, 4096)) {
    visited_ = buffer.id;
    if (!buffer.charge) apply_to(device, buffer);
  }
  if (originals_.size() > originals_to_prune_at_) forget_gone_buffers(device);
}

void BufferChoices::apply_to(Device& device, const BufferInfo& buffer) {
  BufferSettings chosen;
  for (const std::string& name : {group_name(buffer.name), buffer.name}) {
    if (const auto found = settings_.find(name); found != settings_.end())
      take_set_fields(chosen, found->second);
  }
  if (chosen.priority.value_or(buffer.priority) != buffer.priority) {
    std::optional<Priority>& original = originals_[buffer.id].priority;
    original = original.value_or(buffer.priority);
    detail::set_priority(device, buffer.id, *chosen.priority);
  }
  if (chosen.pinned.value_or(buffer.pinned) != buffer.pinned) {
    std::optional<bool>& original = originals_[buffer.id].pinned;
    original = original.value_or(buffer.pinned);
    buffer.pinned ? detail::set_pinned(device, buffer.id, false) : pin(device, buffer);
  }
}

void BufferChoices::pin(Device& device, const BufferInfo& buffer) {
  if (are_pins_released_) return;
  const auto warn = [&](std::string_view why) {
    if (!std::exchange(has_warned_, true))
      device.log().warning(fmt::format("'{}' is not pinned: {}", buffer.name, why));
  };
  // A later launch may need more than the recent ones did, and must not fail for a pin. Nor may pins push the
  // budget into what other programs are using.
  const MemoryStats memory = device.stats();
  const Bytes limit =
      std::min(detail::hard_limit_of(device).bytes, std::max(memory.budget, memory.capacity / 2)) / 8 * 7;
  if (memory.floor + buffer.bytes > limit)
    return warn(
        fmt::format("pins may raise the floor to at most {}. Raise the budget first.", format_bytes(limit)));
  try {
    detail::set_pinned(device, buffer.id, true);
  } catch (const Error& error) {
    warn(error.what());
  }
}

bool BufferChoices::release_pins(Device& device) {
  const Bytes before = detail::hard_limit_of(device).fixed;
  for (const auto& [id, original] : originals_) {
    if (original.pinned == false) detail::set_pinned(device, id, false);
  }
  if (detail::hard_limit_of(device).fixed == before) return false;
  are_pins_released_ = true;
  device.log().warning(
      "the buffers that you pinned are unpinned, as the picture needs their room in the budget");
  return true;
}

void BufferChoices::reset(Device& device) {
  settings_.clear();
  const std::map<BufferId, BufferSettings> originals = std::exchange(originals_, {});
  are_pins_released_ = has_warned_ = false;
  for (const BufferInfo& buffer : originals.empty() ? std::vector<BufferInfo>() : device.buffers()) {
    const auto found = originals.find(buffer.id);
    if (found == originals.end()) continue;
    const BufferSettings& original = found->second;
    if (original.priority) detail::set_priority(device, buffer.id, *original.priority);
    if (original.pinned.value_or(buffer.pinned) == buffer.pinned) continue;
    buffer.pinned ? detail::set_pinned(device, buffer.id, false) : pin(device, buffer);
  }
}

void BufferChoices::forget_gone_buffers(const Device& device) {
  std::erase_if(originals_, [&](const auto& entry) {
    const std::vector<BufferInfo> next =
        device.buffers(BufferId{static_cast<std::uint64_t>(entry.first) - 1}, 1);
    return next.empty() || next.front().id != entry.first;
  });
  originals_to_prune_at_ = 2 * originals_.size() + 64;
}

}  // namespace tandem::engine
