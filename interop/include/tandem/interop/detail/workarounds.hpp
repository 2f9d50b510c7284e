#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::detail {

/// Something that Tandem does only because of a driver's fault. Each applies to every driver, because no
/// list of the versions that have a fault stays complete.
///
/// To switch some off, name them in `BridgeOptions::disabled_workarounds`, or in the environment variable
/// `TANDEM_DISABLE_WORKAROUNDS`, separated by spaces or commas.
struct Workaround {
  std::string_view name;
  std::string_view driver;
  std::string_view symptom;
};

std::span<const Workaround> workarounds();

/// An index into `workarounds()`.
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
  scalar_kernels,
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
