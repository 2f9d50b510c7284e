#include <tandem/compute/detail/device_search.hpp>

namespace tandem::detail {

// No driver for Windows brings rusticl.
bool enable_rusticl() { return false; }

std::string advice_on_drivers(bool /*has_rusticl*/, bool /*has_pocl*/) {
  return "Install the graphics driver that AMD, Intel or NVIDIA offers for your card, which brings OpenCL. "
         "Intel's CPU "
         "Runtime for OpenCL needs no card.";
}

}  // namespace tandem::detail
