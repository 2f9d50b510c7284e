// VTK's XML images: .vti, and .pvti, which lists such files as its pieces. Each array of numbers is a part.

#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/vtk_arrays.hpp>
#include "readers.hpp"
#include "vti/data_array.hpp"

namespace tandem::formats {
namespace {

struct ImageArray {
  pugi::xml_node element;
  bool is_of_cells = false;

  std::string name() const { return element.attribute("Name").value(); }
};

// One array of one piece of an image.
struct ImagePiece {
  glm::ivec3 first{};  // The index of its first point.
  io::SharedVolume voxels;
};

// Joins pieces, which may overlap where they meet.
class PiecedImage final : public VolumeSource {
 public:
  PiecedImage(VolumeInfo info, VolumeIdentity identity, std::vector<ImagePiece> pieces)
      : VolumeSource(std::move(info), std::move(identity)), pieces_(std::move(pieces)) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    if (const auto& [first, source] = pieces_.front();
        first == glm::ivec3(0) && source->info().size == info().size)
      return source->read(region, voxels);
    const std::size_t value_size = size_of(info().type);
    const glm::i64vec3 extent = region.box.size();
    std::vector<bool> is_filled(voxel_count(extent));
    std::vector<std::byte> block;
    for (const auto& [first, source] : pieces_) {
      const VoxelBox shared{glm::max(region.box.min, first),
                            glm::min(region.box.max, first + source->info().size)};
      if (shared.empty()) continue;
      const glm::ivec3 size = shared.size();
      block.resize(voxel_count(size) * value_size);
      source->read({{shared.min - first, shared.max - first}, region.selection, 0, region.cache_directory},
                   block);
      for (std::int64_t row = 0; row < std::int64_t{size.y} * size.z; ++row) {
        const glm::i64vec3 at =
            glm::i64vec3(shared.min - region.box.min) + glm::i64vec3(0, row % size.y, row / size.y);
        const std::int64_t index = (at.z * extent.y + at.y) * extent.x + at.x;
        std::copy_n(&block[row * size.x * value_size], size.x * value_size, &voxels[index * value_size]);
        std::fill_n(is_filled.begin() + index, size.x, true);
      }
    }
    if (std::ranges::find(is_filled, false) != is_filled.end())
      throw io::damaged_file(info().name, "its pieces leave a gap");
  }

  std::vector<ImagePiece> pieces_;
};

// The grid of `image` within the extent that `element` gives, and the index of its first point.
std::pair<io::VtkGrid, glm::ivec3> grid_of(const VtkXml& xml, pugi::xml_node image, pugi::xml_node element,
                                           const char* attribute) {
  const std::vector<double> extent = xml.numbers(element, attribute, 6);
  if (extent.empty() || !std::ranges::all_of(extent, [](double index) { return std::abs(index) < 1e9; }))
    throw io::damaged_file(xml.file()->path(), "it has no usable {}", attribute);
  io::VtkGrid grid;
  if (const auto origin = xml.numbers(image, "Origin", 3); !origin.empty())
    grid.origin = {origin[0], origin[1], origin[2]};
  if (const auto steps = xml.numbers(image, "Spacing", 3); !steps.empty())
    grid.spacing = {steps[0], steps[1], steps[2]};
  if (const auto rows = xml.numbers(image, "Direction", 9); !rows.empty()) grid.set_direction_rows(rows);
  const glm::ivec3 first(extent[0], extent[2], extent[4]);
  for (int axis = 0; axis < 3; ++axis)
    grid.points[axis] = static_cast<std::int64_t>(extent[2 * axis + 1]) - first[axis] + 1;
  grid.origin += grid.directions * (glm::dvec3(first) * grid.spacing);
  if (!std::isfinite(grid.origin.x + grid.origin.y + grid.origin.z)) grid.origin = {};
  return {grid, first};
}

// The arrays of numbers in a piece, or that a .pvti declares, whose elements have a "P" before their names.
std::vector<ImageArray> arrays_of(pugi::xml_node parent, const std::string& prefix) {
  std::vector<ImageArray> arrays;
  for (const bool is_of_cells : {false, true}) {
    for (const pugi::xml_node array :
         parent.child((prefix + (is_of_cells ? "CellData" : "PointData")).c_str())) {
      if (array.name() == prefix + "DataArray" && io::parse_scalar_type(array.attribute("type").value()))
        arrays.push_back({array, is_of_cells});
    }
  }
  return arrays;
}

// Opens in each piece of one file the array that has the name of `wanted`, after `namesakes` others.
void add_pieces(const VtkXml& xml, const ImageArray& wanted, std::size_t namesakes,
                std::vector<ImagePiece>& pieces) {
  const std::filesystem::path& path = xml.file()->path();
  const pugi::xml_node image = xml.root().child("ImageData");
  const auto components_of = [](const ImageArray& array) {
    return array.element.attribute("NumberOfComponents").as_uint(1);
  };
  for (const pugi::xml_node piece : image.children("Piece")) {
    const auto [grid, first] = grid_of(xml, image, piece, "Extent");
    if (std::ranges::min(grid.points) < 1) continue;  // A process may have had no share of the image.
    std::vector<ImageArray> arrays = arrays_of(piece, "");
    std::erase_if(arrays, [&](const ImageArray& array) {
      return array.is_of_cells != wanted.is_of_cells || array.name() != wanted.name();
    });
    if (arrays.size() <= namesakes || components_of(arrays[namesakes]) != components_of(wanted) ||
        components_of(wanted) == 0)
      throw io::damaged_file(path, "a piece lacks an array, or has it with other components");
    VolumeInfo info = grid.info_of(path, wanted.is_of_cells);
    info.type = *io::parse_scalar_type(arrays[namesakes].element.attribute("type").value());
    const Bytes size =
        io::saturating_product(voxel_count(info.size) * size_of(info.type), components_of(wanted));
    io::VoxelLayout layout = locate_data_array(xml, arrays[namesakes].element, info.type, size);
    layout.interleaved = components_of(wanted);
    pieces.push_back({first, io::open_stored_volume(std::move(info), {}, std::move(layout))});
  }
}

io::SharedVolume join_pieces(VolumeInfo info, VolumeIdentity identity, glm::ivec3 first,
                             std::vector<ImagePiece> pieces) {
  Bytes covered = 0;
  for (ImagePiece& piece : pieces) {
    piece.first -= first;
    covered = io::saturating_sum(covered, voxel_count(piece.voxels->info().size));
    if (piece.voxels->info().type != info.type)
      throw io::damaged_file(info.name, "its pieces differ in type");
    info.is_sequential = info.is_sequential || piece.voxels->info().is_sequential;
  }
  if (covered < voxel_count(info.size))
    throw io::damaged_file(info.name, "its pieces do not fill its extent");
  info.channels = pieces.front().voxels->info().channels;
  identity.name = identity.files.front().path.string();
  return std::make_shared<PiecedImage>(std::move(info), std::move(identity), std::move(pieces));
}

}  // namespace

io::SharedVolume open_vti(const std::filesystem::path& path, const VolumeFileOptions& options) {
  const VtkXml xml(path);
  const bool is_list = !xml.root().child("PImageData").empty();
  const pugi::xml_node image = xml.root().child(is_list ? "PImageData" : "ImageData");
  const std::vector<ImageArray> arrays =
      is_list ? arrays_of(image, "P") : arrays_of(image.child("Piece"), "");
  if (arrays.empty())
    throw io::format_error(path, "has no array of numbers on its grid. Check that the export held one.");
  std::vector<std::string> names(arrays.size());
  std::ranges::transform(arrays, names.begin(), &ImageArray::name);
  const std::size_t active =
      std::ranges::find_if(arrays,
                           [&](const ImageArray& array) {
                             return array.name() == array.element.parent().attribute("Scalars").value();
                           }) -
      arrays.begin();
  const io::PartChoice choice =
      io::choose_part(path, io::distinct_names(names), options.part, active % names.size());
  const ImageArray& wanted = arrays[choice.index];
  const std::size_t namesakes =
      std::ranges::count_if(std::span(arrays).first(choice.index), [&](const ImageArray& array) {
        return array.is_of_cells == wanted.is_of_cells && array.name() == wanted.name();
      });

  const auto [grid, first] = grid_of(xml, image, image, "WholeExtent");
  VolumeInfo info = grid.info_of(path, wanted.is_of_cells);
  info.type = *io::parse_scalar_type(wanted.element.attribute("type").value());
  choice.record_in(info);
  VolumeIdentity identity{.files = {VolumeIdentity::File(path)}};
  std::vector<ImagePiece> pieces;
  if (is_list) {
    io::DataFiles named(path);
    for (const pugi::xml_node piece : image.children("Piece")) {
      const std::filesystem::path source = named.find(piece.attribute("Source").value());
      identity.files.emplace_back(source);
      add_pieces(VtkXml(source), wanted, namesakes, pieces);
    }
  } else {
    add_pieces(xml, wanted, namesakes, pieces);
  }
  if (!wanted.element.attribute("ComponentName0").empty() && !pieces.empty()) {
    for (std::size_t i = 0; i < pieces.front().voxels->info().channels; ++i)
      info.channel_names.emplace_back(
          wanted.element.attribute(fmt::format("ComponentName{}", i).c_str()).value());
  }
  return join_pieces(std::move(info), std::move(identity), first, std::move(pieces));
}

}  // namespace tandem::formats
