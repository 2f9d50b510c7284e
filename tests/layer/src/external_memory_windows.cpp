// Tandem has no external memory on Windows, so none is emulated.

#include "driver.hpp"

namespace tandem::test::layer {

void* external_memory_function(std::string_view /*name*/, void* real_function) { return real_function; }

void install_external_memory(cl_icd_dispatch& /*table*/) {}

}  // namespace tandem::test::layer
