#include <tandem/io/detail/picture.hpp>

#include <png.h>

#include <algorithm>

#include <tandem/core/detail/make_error.hpp>

namespace tandem {

const Pixel& Picture::at(int x, int y) const {
  const std::size_t index = static_cast<std::size_t>(y) * width + x;
  if (x < 0 || x >= width || y < 0 || y >= height || index >= pixels.size()) {
    throw make_error(ErrorCode::invalid_argument, "", "pixel ({}, {}) lies outside a picture of {}x{}.", x, y,
                     width, height);
  }
  return pixels[index];
}

void check_picture(const std::filesystem::path& path, const Picture& picture) {
  if (picture.width <= 0 || picture.height <= 0 ||
      picture.pixels.size() != static_cast<std::size_t>(picture.width) * picture.height) {
    throw make_error(ErrorCode::invalid_argument, path.string(),
                     "cannot write '{}': {} pixels do not make a picture of {}x{}.", path.string(),
                     picture.pixels.size(), picture.width, picture.height);
  }
}

std::string encode_png(const std::filesystem::path& path, const Picture& picture) {
  check_picture(path, picture);
  const bool is_opaque = std::ranges::all_of(picture.pixels, [](Pixel pixel) { return pixel.a == 255; });
  std::vector<std::uint8_t> samples;
  samples.reserve(picture.pixels.size() * 4);
  for (const Pixel& pixel : picture.pixels) {
    samples.push_back(pixel.r);
    samples.push_back(pixel.g);
    samples.push_back(pixel.b);
    if (!is_opaque) samples.push_back(pixel.a);
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = is_opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw make_error(ErrorCode::file_access, path.string(), "cannot encode '{}' as PNG: {}.", path.string(),
                     image.message);
  }
  encoded.resize(size);
  return encoded;
}

}  // namespace tandem
