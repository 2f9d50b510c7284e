#pragma once

// Compares pictures so that the differences between drivers pass, and a wrong scene does not.

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <vector>

#include <support/pictures.hpp>

namespace tandem::test {

/// Calls `visit` with the index of each pixel in the 3x3 square around pixel `at`. Edge pixels are repeated.
template <class Visit>
void for_each_neighbour(const Picture& picture, int at, const Visit& visit) {
  for (int i = 0; i < 9; ++i) {
    const int x = glm::clamp(at % picture.width + i % 3 - 1, 0, picture.width - 1);
    const int y = glm::clamp(at / picture.width + i / 3 - 1, 0, picture.height - 1);
    visit(y * picture.width + x);
  }
}

inline std::vector<glm::vec3> box_filtered(const Picture& picture) {
  std::vector<glm::vec3> means(picture.pixels.size(), glm::vec3(0.0f));
  for (int at = 0; at < std::ssize(means); ++at) {
    for_each_neighbour(picture, at, [&](int other) {
      const Pixel pixel = picture.pixels[other];
      means[at] += glm::vec3(pixel.r, pixel.g, pixel.b) / 9.0f;
    });
  }
  return means;
}

/// Counts the pixels of `a` whose colour is not found within one pixel of the same place in `b`. Both are
/// blurred first, because drivers differ in how they antialias edges and text.
inline int count_unmatched(const Picture& a, const Picture& b) {
  constexpr float rounding = 6.0f;  // Of 255.
  const std::vector<glm::vec3> sought = box_filtered(a);
  const std::vector<glm::vec3> found = box_filtered(b);
  int count = 0;
  for (int at = 0; at < std::ssize(sought); ++at) {
    glm::vec3 low = found[at];
    glm::vec3 high = low;
    for_each_neighbour(b, at, [&](int other) {
      low = glm::min(low, found[other]);
      high = glm::max(high, found[other]);
    });
    if (glm::clamp(sought[at], low - rounding, high + rounding) != sought[at]) ++count;
  }
  return count;
}

/// Passes if the pictures differ only by rounding, by shifts of up to a pixel, and in a few stray pixels.
inline testing::AssertionResult looks_like(const Picture& picture, const Picture& reference) {
  constexpr int allowed = 60;
  if (picture.width != reference.width || picture.height != reference.height)
    return testing::AssertionFailure() << "the sizes differ";
  const int unmatched = count_unmatched(picture, reference) + count_unmatched(reference, picture);
  return testing::AssertionResult(unmatched <= allowed)
         << unmatched << " pixels have no match, and " << allowed << " are allowed";
}

}  // namespace tandem::test
