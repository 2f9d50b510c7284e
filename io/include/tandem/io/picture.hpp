#pragma once

#include <cstdint>
#include <vector>

namespace tandem {

/// One sRGB pixel. Its colour is not multiplied by its alpha.
struct Pixel {
  /// @{
  /// A channel, from 0 to 255.
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;
  /// @}

  /// Compares all channels.
  bool operator==(const Pixel&) const = default;
};

/// A picture in host memory, top row first.
struct Picture {
  /// The number of columns.
  int width = 0;
  /// The number of rows.
  int height = 0;
  /// Row after row, with nothing between them.
  std::vector<Pixel> pixels;

  /// Returns one pixel. Throws `invalid_argument` outside the picture.
  const Pixel& at(int x, int y) const;

  /// Compares the sizes and all pixels.
  bool operator==(const Picture&) const = default;
};

}  // namespace tandem
