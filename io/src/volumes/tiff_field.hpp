#pragma once

#include <tiffio.h>

#include <cstdint>

namespace tandem::io {

/// A tag of the current page, or its default.
template <class T>
T tiff_field(TIFF* handle, std::uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(handle, tag, &value);
  return value;
}

}  // namespace tandem::io
