// Every volume format, through to its pyramid and histogram. An input is a file's name on one line, the value
// of --raw on the next, and then the file.

#include <cmath>
#include <numeric>
#include <support/volume_files.hpp>

#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

/// One volume in every format. The data files that its headers name stay there for the inputs to name too.
struct VolumeFolder {
  VolumeFolder() {
    std::iota(voxels.values.begin(), voxels.values.end(), 12'336);
    files = write_in_every_format(scratch, voxels);
  }

  test::Scratch scratch;
  test::Voxels voxels{5, 4, 3, std::vector<int>(60)};
  std::vector<std::filesystem::path> files;
};

const VolumeFolder& volume_folder() {
  static const VolumeFolder folder;
  return folder;
}

std::vector<std::string> volume_seeds() {
  const VolumeFolder& folder = volume_folder();
  const std::string data = test::packed<std::uint16_t>(folder.voxels.values);
  std::string placed = test::nifti1_header(folder.voxels);
  placed.replace(112, 8, test::packed<float>(std::array{2, -10}));
  test::put(placed, 252, std::int16_t{1});
  const std::string imagej = read_file(
      write_tiff(folder.scratch / "imagej.tif", folder.voxels, {0, 1, 2},
                 {.description = "ImageJ=1\nimages=3\nslices=3\nspacing=1.5\n", .no_data = "12340"}));
  std::vector<std::string> seeds{
      "\n5x3x2_float32_be_skip0\n" + data,
      "\n5x3x1_float64\n" + data,
      "\n\n" + placed + data,
      "\n\n" + imagej,
      ("\n\nNRRD0004\ntype: float\ndimension: 4\nsizes: 2 2 1 1\nkinds: vector space space space\nspace: "
       "LPS\n"
       "space directions: none (0,-3,4) (2,0,0) (0,4,3)\nspace origin: (1,2,3)\nencoding: text\n\n"
       "1e30 nan -3 5"),
      "\n\nNRRD0004\ntype: int8\ndimension: 2\nsizes: 2 2\nspacings: 0.5 NaN\nencoding: raw\n\n1234",
      ("\n\nNDims = 2\nDimSize = 2 1\nElementType = MET_DOUBLE\nElementSpacing = 1 -2\nOffset = 3 4\n"
       "TransformMatrix = 0 1 1 0\nElementNumberOfChannels = 2\nBinaryData = False\n"
       "ElementDataFile = LOCAL\n1 2 3 4")};
  for (const std::filesystem::path& file : folder.files) {
    const bool needs_its_name = file.stem() == "pair" || file.stem() == "tail" || file.stem() == "skips";
    if (is_regular_file(file) && !needs_its_name)
      seeds.push_back(file.filename().string() + "\n\n" + read_file(file));
  }
  return seeds;
}

bool may_name_files(std::string_view contents) {
  std::string letters = to_lower(contents);
  std::erase_if(letters, [](char c) { return c <= ' '; });
  return letters.find("datafile") != std::string::npos;
}

void consume_volume(std::string_view input) {
  const std::string name = "input " + without_slashes(take_line(input)).substr(0, 100);
  const VolumeFileOptions options{.raw = take_line(input)};
  const InputFile file(volume_folder().scratch / name,
                       may_name_files(input) ? without_slashes(std::string(input)) : std::string(input));
  const VolumeFile volume(file.path(), options);
  const VolumeInfo& info = volume.info();
  for (int axis = 0; axis < 3; ++axis) {
    require(info.size[axis] > 0, "a volume has voxels");
    require(info.spacing[axis] > 0 && std::isfinite(info.spacing[axis]), "a spacing is positive");
  }
  if (voxel_count(info.size) > 20'000) return;  // More of them would find nothing new, and slowly.

  const VolumeSummary summary = summarize(volume);
  require(!(summary.min > summary.max), "the least value is not above the greatest");
  const VolumePyramid pyramid(volume, {.cache_directory = volume_folder().scratch.path()});
  for (int level = 0; level < pyramid.level_count(); ++level) {
    std::vector<std::byte> texels(voxel_count(pyramid.size(level)) * size_of(pyramid.coding().type));
    pyramid.read(level, {{}, pyramid.size(level)}, texels);
  }
  const double first = pyramid.value_at({});
  require(!std::isfinite(first) || (first >= summary.min && first <= summary.max),
          "the pyramid and the summary read the same voxels");
  require(!std::isnan(pyramid.preview()->histogram.quantile(0.5)), "a histogram has a median");
  // The last channel and time step lie furthest into the file.
  if (info.channels > 30 || info.times > 30) return;
  const VolumeSummary last = summarize(volume, {info.channels - 1, info.times - 1});
  require(!(last.min > last.max), "the last frame's least value is not above its greatest");
}

}  // namespace

Target volumes() { return {volume_seeds, consume_volume}; }

}  // namespace tandem::fuzz
