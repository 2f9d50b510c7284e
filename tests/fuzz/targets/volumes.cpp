// Volume formats other than DICOM, HDF5, NetCDF and Zarr, through to the pyramid and histogram. An input is a
// file's name on one line, the value of --raw on the next, and then the file.

#include <cmath>
#include <numeric>
#include <support/grid_files.hpp>
#include <support/microscope_tiffs.hpp>

#include <tandem/core/detail/text.hpp>
#include <tandem/formats/open.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

/// One volume in each format. The data files that its headers name stay there for the inputs to name too.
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

std::vector<std::string> grid_seeds(const VolumeFolder& folder) {
  const test::Voxels& voxels = folder.voxels;
  const std::string data = test::packed<std::uint16_t>(voxels.values);
  const std::string ome =
      "<OME UUID='u'><Image Name='a'><Pixels DimensionOrder='XYCZT' SizeC='2' SizeZ='2' PhysicalSizeX='2' "
      "PhysicalSizeZ='1' PhysicalSizeZUnit='nm'><Channel Name='c'/><TiffData IFD='0' "
      "PlaneCount='2'/><TiffData IFD='2' "
      "FirstZ='1'><UUID FileName='pages.tif'>v</UUID></TiffData></Pixels><AnnotationRef ID='m'/></Image>"
      "<StructuredAnnotations><X ID='m'><ModuloAlongT Start='0' End='1'/></X></StructuredAnnotations></OME>";
  const std::string vtk = "# vtk DataFile Version 3.0\ntitle\n";
  const std::string grid =
      "\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nSPACING 1 2 3\nORIGIN 0 0 1\nPOINT_DATA 2\n";
  std::vector<std::string> seeds = {
      read_file(write_tiff(folder.scratch / "ome.tif", voxels, {0, 1}, {.description = ome})),
      test::lsm_file("1t2t3t4t5t6t"),
      test::fluoview_file("Ch"),
      test::stk_file(3),
      test::mrc_header(voxels) + data,
      vtk + "BINARY" + grid +
          "SCALARS a%20b short 2\nLOOKUP_TABLE t\n12345678\nFIELD f 2\ns 1 1 string\n\xC1s\nb 1 2 bit\n1",
      vtk + "ASCII" + grid + "COLOR_SCALARS c 1\n0.5 1\nMETADATA\n\nCELL_DATA 1\nVECTORS v double\n1 2 3\n",
      ("NRRD0004\ntype: int8\ndimension: 4\nsizes: 2 1 2 2\nkinds: space space list space\nunits: \"mm\" "
       "\"m\" \"\" \"um\"\n"
       "Segment0_Name:=a\nSegment0_LabelValue:=1\nencoding: raw\n\n12345678"),
      test::meta_header(voxels, "ElementDataFile = s%03d.bin 1")};
#ifdef TANDEM_READS_VTI
  seeds.insert(
      seeds.end(),
      {test::vti_file(voxels), test::vti_file(voxels, {.compressor = "ZLib"}),
       test::vti_file(voxels,
                      {.is_appended = true, .is_raw = true, .has_wide_header = true, .compressor = "ZLib"}),
       "<VTKFile type='ImageData'><ImageData WholeExtent='0 1 0 0 0 0' Origin='1 2 3'><Piece Extent='0 1 0 0 "
       "0 0'>"
       "<CellData><DataArray type='Float32' NumberOfComponents='2' format='ascii'>1 "
       "2</DataArray></CellData></Piece>"
       "</ImageData></VTKFile>"});
#endif
  return seeds;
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
  const std::vector<std::string> others = grid_seeds(folder);
  for (const std::string& file : others) seeds.push_back("\n\n" + file);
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
  return letters.find("datafile") != std::string::npos && !letters.starts_with("#vtk");
}

// XML has slashes of its own, so an input is passed over if one could be in the name of a file.
bool names_another_folder(std::string_view contents) {
  for (const std::string_view attribute : {"FileName", "MetadataFile", "Source"}) {
    for (std::size_t at = contents.find(attribute); at != std::string_view::npos;
         at = contents.find(attribute, at + 1)) {
      const std::size_t quote = contents.find_first_of("'\"", at);
      if (quote == std::string_view::npos) break;
      const std::string_view name = contents.substr(quote, contents.find(contents[quote], quote + 1) - quote);
      if (name.find_first_of("/\\&") != std::string_view::npos) return true;
    }
  }
  return false;
}

void consume_volume(std::string_view input) {
  const std::string name = "input " + without_slashes(take_line(input)).substr(0, 100);
  const VolumeFileOptions options{.raw = take_line(input)};
  if (names_another_folder(input)) return;
  const InputFile file(volume_folder().scratch / name,
                       may_name_files(input) ? without_slashes(std::string(input)) : std::string(input));
  const std::shared_ptr<const VolumeSource> source = formats::open_volume(file.path(), options);
  const VolumeSource& volume = *source;
  const VolumeInfo& info = volume.info();
  for (int axis = 0; axis < 3; ++axis) {
    require(info.size[axis] > 0, "a volume has voxels");
    require(info.spacing[axis] > 0 && std::isfinite(info.spacing[axis]), "a spacing is positive");
  }
  if (voxel_count(info.size) > 20'000) return;  // More of them would find nothing new, and slowly.

  const VolumeSummary summary = summarize(volume);
  require(!(summary.min > summary.max), "the least value is not above the greatest");
  const VolumePyramid pyramid(source, {}, {.cache_directory = volume_folder().scratch.path()});
  for (int level = 0; level < pyramid.level_count(); ++level) {
    std::vector<std::byte> texels(voxel_count(pyramid.size(level)) * size_of(pyramid.coding().type));
    pyramid.read(level, {{}, pyramid.size(level)}, texels);
  }
  const double first = pyramid.value_at({});
  require(!std::isfinite(first) || (first >= summary.min && first <= summary.max),
          "the pyramid and the summary read the same voxels");
  require(!std::isnan(pyramid.preview()->histogram.quantile(0.5)), "a histogram has a median");
  // The last channel and time step lie furthest into the file.
  if (info.channels > 30 || info.time_steps > 30) return;
  const VolumeSummary last = summarize(volume, {info.channels - 1, info.time_steps - 1});
  require(!(last.min > last.max), "the last frame's least value is not above its greatest");
}

}  // namespace

Target volumes() { return {volume_seeds, consume_volume}; }

}  // namespace tandem::fuzz
