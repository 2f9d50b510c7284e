// A Zarr store: its OME-Zarr images if it has any, and otherwise its arrays.

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

#include "readers.hpp"
#include "zarr/ome_image.hpp"
#include "zarr/zarr_chunks.hpp"

namespace tandem::formats {
namespace {

using Json = nlohmann::json;

struct ZarrStore {
  /// As the user gave it.
  std::filesystem::path path;
  std::vector<OmeImage> images;
  std::vector<ZarrNode> arrays;
  /// If the path is one level of an image, this is its name.
  std::string level;
};

// Plates, the series of bioformats2raw and labels are all groups within groups, so one walk finds them.
void add_node(ZarrNode node, ZarrStore& store, int depth) {
  if (!node.array.is_null()) return store.arrays.push_back(std::move(node));
  const std::filesystem::path folder = node.folder;
  const std::filesystem::path name = node.name;
  const std::vector<OmeImage> images = ome_images_of(std::move(node));
  store.images.insert(store.images.end(), images.begin(), images.end());
  std::vector<std::string> children;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    // A link may lead in a circle.
    const bool may_enter =
        depth < 8 && entry.is_directory(unreadable) && (depth == 0 || !entry.is_symlink(unreadable));
    if (may_enter && (images.empty() || entry.path().filename() == "labels"))
      children.push_back(entry.path().filename().string());
  }
  std::ranges::sort(children, io::natural_less);
  for (const std::string& child : children) {
    if (std::optional<ZarrNode> found = read_zarr_node(folder / child, (name / child).generic_string()))
      add_node(std::move(*found), store, depth + 1);
  }
}

ZarrStore read_store(const std::filesystem::path& path) {
  std::filesystem::path folder = is_directory(path)       ? path
                                 : path.has_parent_path() ? path.parent_path()
                                                          : ".";
  ZarrStore store{path};
  if (std::optional<ZarrNode> root = read_zarr_node(folder, "")) add_node(std::move(*root), store, 0);
  if (store.arrays.size() != 1 || !store.arrays[0].name.empty()) return store;
  // The array may be a level of an image, whose axes and spacing are kept a folder or two above it.
  std::filesystem::path level;
  folder = canonical(folder);
  for (int up = 0; up < 2; ++up) {
    level = level.empty() ? folder.filename() : folder.filename() / level;
    folder = folder.parent_path();
    for (const OmeImage& image : ome_images_of(read_zarr_node(folder, "").value_or(ZarrNode()))) {
      if (std::ranges::count(image.levels, level.generic_string()) > 0)
        return {path, {image}, {}, level.generic_string()};
    }
  }
  return store;
}

// An image goes by the path of its largest array. The path of its group, or of a coarser array, names it too.
io::SharedVolume open_image(const ZarrStore& store, std::string_view part) {
  std::string wanted(part.empty() ? store.level : part.substr(part.starts_with('/') ? 1 : 0));
  std::vector<std::string> names;
  std::size_t level = 0;
  for (const OmeImage& image : store.images) {
    const auto found = std::ranges::find(image.levels, wanted);
    if (found != image.levels.end()) level = found - image.levels.begin();
    names.push_back(found != image.levels.end() ? wanted : image.levels[0]);
    if (!wanted.empty() && image.group->name == wanted) wanted = names.back();
  }
  const io::PartChoice choice = io::choose_part(store.path, std::move(names), wanted);
  VolumeInfo info{.name = store.path.string()};
  choice.record_in(info);
  return open_ome_image(store.images[choice.index], level, std::move(info));
}

// In version 3, xarray writes a _FillValue that is a float as its eight bytes in base 64.
std::optional<double> number_in_base64(const std::string& text) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const auto is_base64 = [](unsigned char c) { return std::isalnum(c) != 0 || c == '+' || c == '/'; };
  if (text.size() != 12 || text[11] != '=' || !std::all_of(text.begin(), text.end() - 1, is_base64))
    return std::nullopt;
  std::array<char, 8> bytes{};
  std::copy_n(Decoder(text.data()), bytes.size(), bytes.begin());
  return io::load<double>(bytes.data(), std::endian::little);
}

CatalogEntry entry_of(const ZarrNode& node, ScalarType type) {
  CatalogEntry entry{.name = node.name.empty() ? "/" : node.name,
                     .element_size = size_of(type),
                     .members = {{.type = type}}};
  for (const Json& length : node.array.at("shape"))
    entry.shape.push_back(length.is_number_unsigned() ? length.get<std::uint64_t>() : 0);
  for (const auto& [key, value] : node.attributes.items()) {
    if (value.is_string()) entry.texts[key] = value.get<std::string>();
    // A lone number is iterated as a list of one.
    for (const Json& element : value) {
      if (element.is_number()) entry.numbers[key].push_back(element.get<double>());
      if (element.is_number_float()) entry.floats.insert(key);
    }
  }
  if (const std::optional<double> fill = number_in_base64(entry.text("_FillValue")))
    entry.numbers["_FillValue"] = {*fill};
  // In version 2 it keeps that as the array's fill value, and the names of the axes in an attribute.
  const Json names = node.attributes.value("_ARRAY_DIMENSIONS", node.array.value("dimension_names", Json()));
  if (node.attributes.contains("_ARRAY_DIMENSIONS") && node.array.at("fill_value").is_number())
    entry.numbers.try_emplace("_FillValue", std::vector{node.array["fill_value"].get<double>()});
  for (const Json& name : names)
    entry.dimensions.push_back(
        name.is_string() ? node.name.substr(0, node.name.rfind('/') + 1) + name.get<std::string>() : "");
  entry.dimensions.resize(entry.shape.size());
  try {
    entry.members[0].order = describe_zarr_array(node).order;
  } catch (const Error&) {
    StopScope::throw_if_stopped();
    // An array that cannot be read is refused if it is opened, and does not keep the others from opening.
    return entry;
  }
  return entry;
}

Catalog catalog_of(const ZarrStore& store) {
  const auto open = [&store](const CatalogEntry& entry) {
    const auto node = std::ranges::find(store.arrays, entry.name == "/" ? "" : entry.name, &ZarrNode::name);
    return open_zarr_array(describe_zarr_array(*node));
  };
  Catalog catalog{.path = store.path, .open_packed = open};
  for (const ZarrNode& node : store.arrays) {
    interpret_metadata(node.folder, [&] {
      const std::optional<ScalarType> type = zarr_type(node);
      CatalogEntry entry = type ? entry_of(node, *type) : CatalogEntry();
      if (!entry.shape.empty() && element_count(entry.shape) > 0) catalog.entries.push_back(std::move(entry));
    });
  }
  return catalog;
}

}  // namespace

FileKind kind_of_zarr(const std::filesystem::path& path, std::string_view part) {
  const ZarrStore store = read_store(path);
  return store.images.empty() ? kind_in(catalog_of(store), part) : FileKind::volume;
}

io::SharedVolume open_zarr_volume(const std::filesystem::path& path, const VolumeFileOptions& options) {
  const ZarrStore store = read_store(path);
  return store.images.empty() ? open_volume_in(catalog_of(store), options) : open_image(store, options.part);
}

io::SharedPoints open_zarr_points(const std::filesystem::path& path, const PointFileOptions& options) {
  const ZarrStore store = read_store(path);
  if (!store.images.empty())
    throw io::format_error(path, "holds a volume, not points. Open it with tandem-volume.");
  return open_points_in(catalog_of(store), options);
}

}  // namespace tandem::formats
