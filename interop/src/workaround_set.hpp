#pragma once

#include <span>
#include <string>
#include <vector>

namespace tandem::detail {

/// In the order of `workarounds()`.
enum class WorkaroundId {
  ignore_extension_list,
  finish_before_acquire,
  bind_before_import,
  copy_mipmapped_textures,
  leak_without_gl,
  vulkan_on_own_thread,
  touch_after_release,
  restore_layer_list,
  global_gl_symbols,
};

/// The workarounds that are in force.
class WorkaroundSet {
 public:
  /// All but `disabled` and those that the environment names. Throws `usage` for an unknown name.
  explicit WorkaroundSet(std::span<const std::string> disabled = {});

  bool has(WorkaroundId workaround) const;
  const std::vector<std::string>& disabled() const { return disabled_; }

 private:
  std::vector<std::string> disabled_;
};

}  // namespace tandem::detail
