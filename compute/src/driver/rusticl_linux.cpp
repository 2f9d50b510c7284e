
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

}  // namespace tandem::detail
