#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tandem {

/// One sRGB pixel. Its colour is not multiplied by its alpha.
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

/// Returns the bytes of an sRGB PNG, which has an alpha channel only if some pixel needs one. Equal pictures
/// give equal bytes. `path` is only for error messages.
std::string encode_png(const std::filesystem::path& path, const Picture& picture);

/// Throws `invalid_argument`, naming `path`, unless the picture has pixels, and as many as its size says.
void check_picture(const std::filesystem::path& path, const Picture& picture);

}  // namespace tandem
