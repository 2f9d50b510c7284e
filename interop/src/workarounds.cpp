#include <tandem/interop/detail/workarounds.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>

namespace tandem::detail {

std::span<const Workaround> workarounds() {
  static constexpr std::array<Workaround, 10> all{{
      {"ignore-extension-list", "NVIDIA 580 under GLX", "cl_khr_gl_sharing works although it is not listed"},
      {"finish-before-acquire", "any with cl_khr_gl_event",
       "a busy GPU gives kernels stale data if GL was only flushed before the acquire"},
      {"bind-before-import", "Intel compute runtime",
       "an import takes the size of whichever texture is bound"},
      {"copy-mipmapped-textures", "AMD ROCm", "a texture with mip levels imports, and then reads as zeros"},
      {"leak-without-gl", "several", "releasing a sharing context after its GL context has gone crashes"},
      {"vulkan-on-own-thread", "NVIDIA 580 under EGL",
       "closing Vulkan leaves the calling thread with no current GL context"},
      {"touch-after-release", "NVIDIA 580",
       "glGetBufferSubData repeats its last answer for external memory that only OpenCL has written since"},
      {"restore-layer-list", "ocl-icd 2.3",
       "the loader cuts OPENCL_LAYERS short in place, so the probe would run under the first layer only"},
      {"global-gl-symbols", "Intel compute runtime, AMD ROCm and rusticl",
       "the driver looks for GL in the global symbol scope, and refuses the context or crashes without it"},
      {"scalar-kernels", "Intel CPU runtime 2026.2",
       "in SIMD lanes, some of the engine's kernels give each lane the first one's answer, or crash"},
  }};
  return all;
}

WorkaroundSet::WorkaroundSet(std::span<const std::string> disabled)
    : disabled_(disabled.begin(), disabled.end()) {
  if (const char* const variable = std::getenv("TANDEM_DISABLE_WORKAROUNDS")) {
    for (const std::string_view name : split(variable, ", \t\r\n")) disabled_.emplace_back(name);
  }
  for (const std::string& name : disabled_) {
    if (std::ranges::count(workarounds(), name, &Workaround::name) != 0) continue;
    std::string message = fmt::format("there is no workaround called '{}'. These can be switched off:", name);
    for (const Workaround& workaround : workarounds()) message += fmt::format(" {}", workaround.name);
    throw Error(ErrorCode::usage, name, message);
  }
}

bool WorkaroundSet::has(WorkaroundId workaround) const {
  return std::ranges::count(disabled_, workarounds()[static_cast<std::size_t>(workaround)].name) == 0;
}

}  // namespace tandem::detail
