#pragma once

// The contents of small files whose geometry is known.

#include <fmt/format.h>

#include <string>

#include <tandem/engine/options.hpp>

namespace tandem::test {

/// Makes these the files of the command line.
inline void name_files(AppOptions& options, const std::vector<std::filesystem::path>& files) {
  options.arguments.erase("file");
  for (const std::filesystem::path& file : files) options.arguments.emplace("file", file.string());
}

/// An NRRD file of 8 x 8 x 8 voxels, which are 2 x 3 x 4 mm. The middle of the first is at zero.
inline std::string block_nrrd() {
  std::string text =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nspacings: 2 3 4\nunits: \"mm\" \"mm\" "
      "\"mm\"\nencoding: raw\n\n";
  for (int i = 0; i < 512; ++i) text += static_cast<char>(i % 8 * 10 + i / 64 + 10);
  return text;
}

/// An XYZ file of 11 x 11 green points, one apart, from (20, 0, 0) to (30, 10, 0).
inline std::string lawn_xyz() {
  std::string text = "x y z r g b\n";
  for (int i = 0; i < 121; ++i) text += fmt::format("{} {} 0 0 255 0\n", 20 + i % 11, i / 11);
  return text;
}

/// A PLY file of a red square, from (25, 0, 2) to (35, 10, 2). It lies over half of the lawn.
inline std::string roof_ply() {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float "
         "z\nproperty uchar red\n"
         "property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int "
         "vertex_indices\nend_header\n"
         "25 0 2 255 0 0\n35 0 2 255 0 0\n35 10 2 255 0 0\n25 10 2 255 0 0\n4 0 1 2 3\n";
}

}  // namespace tandem::test
