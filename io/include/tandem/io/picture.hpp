#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace tandem {

/// One sRGB pixel.
struct Pixel {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  bool operator==(const Pixel&) const = default;
};

/// A picture in host memory, top row first.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  /// Throws `invalid_argument` outside the picture.
  const Pixel& at(int x, int y) const;

  bool operator==(const Picture&) const = default;
};

/// Writes an opaque sRGB PNG, whole or not at all. Equal pictures give equal files.
void write_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace tandem
