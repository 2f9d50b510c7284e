#pragma once

#include "arrays/catalog.hpp"
#include "zarr/zarr_metadata.hpp"

namespace tandem::formats {

/// Opens the array, and looks at the size and the date of each of its files, which are its version. An array
/// of more than 200,000 files has no identity.
OpenArray open_zarr_array(const ZarrArray& array);

}  // namespace tandem::formats
