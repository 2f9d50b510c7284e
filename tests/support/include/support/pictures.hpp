#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include <support/read_png.hpp>
#include <tandem/io/detail/picture.hpp>

namespace tandem {

inline void PrintTo(const Pixel& pixel, std::ostream* out) {
  *out << "(" << +pixel.r << ", " << +pixel.g << ", " << +pixel.b << ", " << +pixel.a << ")";
}

namespace test {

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
