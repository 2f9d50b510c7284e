#include <tandem/core/detail/descriptor.hpp>

#include <unistd.h>

namespace tandem {

void Descriptor::reset() noexcept {
  if (number_ >= 0) close(release());
}

}  // namespace tandem
