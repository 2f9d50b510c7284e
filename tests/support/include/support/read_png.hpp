#pragma once

#include <png.h>

#include <filesystem>
#include <stdexcept>

#include <tandem/io/detail/picture.hpp>

namespace tandem::test {

inline Picture read_png(const std::filesystem::path& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.string().c_str()) != 0) {
    image.format = PNG_FORMAT_RGBA;
    Picture picture{static_cast<int>(image.width), static_cast<int>(image.height), {}};
    picture.pixels.resize(std::size_t{image.width} * image.height);
    if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) != 0) return picture;
  }
  throw std::runtime_error(path.string() + ": " + image.message);
}

}  // namespace tandem::test
