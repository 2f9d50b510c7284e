#pragma once

#include <span>

#include <tandem/core/embedded_file.hpp>

namespace tandem::detail {

/// The files in compute/kernels/.
std::span<const EmbeddedFile> own_kernels();

}  // namespace tandem::detail
