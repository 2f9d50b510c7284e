#pragma once

#include "volumes/tiff_description.hpp"

namespace tandem::io {

/// What a microscope's own tags say of a stack. `file` must still be at its first page. Returns nothing for a
/// file without such tags, and throws for one whose pages cannot be put in order.
std::optional<TiffDescription> describe_dialect(const TiffFile& file);

}  // namespace tandem::io
