
#include <cstdlib>
#include <string_view>
#include <tandem/compute/detail/device_search.hpp>

namespace tandem::detail {

bool enable_rusticl() {
  // The variable replaces a distribution's own list, which may hold the last two.
  constexpr const char* usual_gpus = "radeonsi,iris,asahi,freedreno";
  setenv("RUSTICL_ENABLE", usual_gpus, 0);
  const char* const value = std::getenv("RUSTICL_ENABLE");
  return value != nullptr && std::string_view(value) == usual_gpus;
}

std::string advice_on_drivers(bool has_rusticl, bool has_pocl) {
  std::string advice =
      "On Debian and Ubuntu, install nvidia-opencl-icd for NVIDIA, rocm-opencl-icd for AMD (not in Debian "
      "12), or intel-opencl-icd for Intel (not in Debian 13).";
  if (!has_rusticl) advice += " mesa-opencl-icd serves both AMD and Intel.";
  if (!has_pocl) advice += " Install pocl-opencl-icd to run on the CPU.";
  return advice;
}

}  // namespace tandem::detail
