#pragma once

#include <gtest/gtest.h>
#include <png.h>

#include <filesystem>
#include <ostream>
#include <stdexcept>

#include <tandem/io/picture.hpp>

namespace tandem {

inline void PrintTo(const Pixel& pixel, std::ostream* out) {
  *out << "(" << +pixel.r << ", " << +pixel.g << ", " << +pixel.b << ", " << +pixel.a << ")";
}

namespace test {

inline Picture read_png(const std::filesystem::path& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) != 0) {
    image.format = PNG_FORMAT_RGBA;
    Picture picture{static_cast<int>(image.width), static_cast<int>(image.height), {}};
    picture.pixels.resize(std::size_t{image.width} * image.height);
    if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) != 0) return picture;
  }
  throw std::runtime_error(path.string() + ": " + image.message);
}

/// `EXPECT_TRUE(same_pixels(a, b))`; a failure counts the pixels that differ and shows the first.
inline testing::AssertionResult same_pixels(const Picture& a, const Picture& b) {
  if (a.width != b.width || a.height != b.height) return testing::AssertionFailure() << "the sizes differ";
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    if (a.pixels[i] != b.pixels[i] && count++ == 0) first = i;
  }
  if (count == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << count << " pixels differ, first at (" << first % a.width << ", "
                                     << first / a.width << "): " << testing::PrintToString(a.pixels[first])
                                     << " and " << testing::PrintToString(b.pixels[first]);
}

}  // namespace test
}  // namespace tandem
