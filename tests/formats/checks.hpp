#pragma once

// What the tests of all formats ask of a reader.

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <support/errors.hpp>
#include <support/reading.hpp>
#include <support/scratch.hpp>
#include <tandem/formats/open.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::test {

/// A value that tells which voxel it is.
inline int ramp(glm::ivec3 at) { return at.x + 10 * at.y + 100 * at.z; }

/// The ramp over `size`, x fastest.
inline std::vector<int> ramp_values(glm::ivec3 size, int added = 0) {
  std::vector<int> values;
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) values.push_back(ramp({x, y, z}) + added);
    }
  }
  return values;
}

/// Whether each voxel has the `expected` value, or NaN if it is missing, in a read of the whole and of a box
/// within.
inline testing::AssertionResult has_values(const VolumeSource& source, glm::ivec3 size,
                                           const std::function<double(glm::ivec3)>& expected,
                                           VolumeSelection selection = {}, int level = 0) {
  const VolumeInfo& info = source.info();
  const glm::ivec3 found = source.size(level);
  if (found != size)
    return testing::AssertionFailure() << fmt::format("its size is {}x{}x{}", found.x, found.y, found.z);
  for (const VoxelBox box : {VoxelBox{{}, size}, VoxelBox{size / 3, size - size / 4}}) {
    const glm::ivec3 extent = box.size();
    std::vector<std::byte> bytes(size_of(info.type) * extent.x * extent.y * extent.z);
    source.read({box, selection, level}, bytes);
    for (int i = 0; i < extent.x * extent.y * extent.z; ++i) {
      const glm::ivec3 at =
          box.min + glm::ivec3(i % extent.x, i / extent.x % extent.y, i / extent.x / extent.y);
      const double number = io::load_number(&bytes[i * size_of(info.type)], info.type, std::endian::native);
      const double value =
          std::ranges::count(info.missing, number) > 0 ? NAN : number * info.slope + info.intercept;
      if (std::isnan(expected(at)) ? std::isnan(value) : std::abs(value - expected(at)) < 1e-3) continue;
      return testing::AssertionFailure()
             << fmt::format("({}, {}, {}) is {}, not {}", at.x, at.y, at.z, value, expected(at));
    }
  }
  return testing::AssertionSuccess();
}

/// Opens a file of any kind, and reads all of it.
inline void read_whole(const std::filesystem::path& path) {
  switch (formats::kind_of(path)) {
    case FileKind::volume: summarize(*formats::open_volume(path)); break;
    case FileKind::points: summarize(*formats::open_points(path)); break;
    case FileKind::mesh: formats::open_mesh(path); break;
  }
}

inline testing::AssertionResult is_refused(const std::filesystem::path& path, const std::string& words) {
  return fails_with(ErrorCode::file_format, {path.string(), words}, [&] { read_whole(path); });
}

/// Cuts `file` at a dozen places, and changes a byte at each. Reading `opened` must refuse every cut, and may
/// refuse a change. Each error names it, and nothing is printed.
inline void expect_damage_is_survived(const std::filesystem::path& file,
                                      const std::filesystem::path& opened) {
  const std::string whole = read_file(file);
  testing::internal::CaptureStderr();
  for (std::size_t twelfth = 1; twelfth <= 12; ++twelfth) {
    const std::size_t at = whole.size() * twelfth / 12 - 4;
    write_file(file, whole.substr(0, at));
    EXPECT_TRUE(is_refused(opened, "")) << file << " cut at " << at;
    write_file(file, std::string(whole).replace(at, 1, 1, static_cast<char>(~whole[at])));
    try {
      read_whole(opened);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::file_format) << error.what();
      EXPECT_THAT(error.what(), testing::HasSubstr(opened.string()));
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  write_file(file, whole);
}

}  // namespace tandem::test
