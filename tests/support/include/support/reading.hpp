#pragma once

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::test {

/// All the voxels of one channel and time step of a volume of uint16.
inline std::vector<int> voxels_of(const VolumeSource& source, VolumeSelection selection = {}) {
  std::vector<std::uint16_t> numbers(voxel_count(source.info().size));
  source.read({{{}, source.info().size}, selection}, std::as_writable_bytes(std::span(numbers)));
  return {numbers.begin(), numbers.end()};
}

/// The size along x, y and z, and the numbers of channels and time steps.
using Shape = std::array<std::size_t, 5>;

inline Shape shape_of(const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  const glm::vec<3, std::size_t> size = info.size;
  return {size.x, size.y, size.z, info.channels, info.time_steps};
}

/// Matches a vector to within rounding.
inline auto is_near(double x, double y, double z) {
  const auto near = [](double value) { return testing::DoubleNear(value, 1e-6 * std::abs(value) + 1e-15); };
  return testing::ResultOf([](const glm::dvec3& vector) { return std::array{vector.x, vector.y, vector.z}; },
                           testing::ElementsAre(near(x), near(y), near(z)));
}

/// Matches a list of notes of which one holds `words`.
inline auto mentions(const std::string& words) { return testing::Contains(testing::HasSubstr(words)); }

}  // namespace tandem::test
