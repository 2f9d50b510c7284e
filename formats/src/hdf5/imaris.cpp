// Imaris keeps a padded data set for each level, time step and channel, and its numbers as text on groups.

#include "hdf5/imaris.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

std::string imaris_name(std::size_t level, VolumeSelection selection) {
  return fmt::format("{}{}/TimePoint {}/Channel {}/Data", imaris_prefix, level, selection.time,
                     selection.channel);
}

// The size without the padding.
glm::ivec3 imaris_size(const Catalog& catalog, const CatalogEntry& entry) {
  if (!entry.is_plain() || entry.shape.size() != 3)
    throw io::damaged_file(catalog.path, "'{}' is not a volume", io::short_excerpt(entry.name));
  std::array<std::int64_t, 3> lengths{};
  for (int axis = 0; axis < 3; ++axis) {
    const double length = entry.number(fmt::format("ImageSize{}", "XYZ"[axis])).value_or(0);
    if (std::isnan(length) || length < 1 ||
        length > std::min(static_cast<double>(entry.shape[2 - axis]), 1e18))
      throw io::damaged_file(catalog.path, "'{}' has no ImageSize that fits it",
                             io::short_excerpt(entry.name));
    lengths[axis] = static_cast<std::int64_t>(length);
  }
  return io::checked_size(catalog.path, lengths);
}

// The extents are those of the outer faces.
void place_imaris(const CatalogEntry& entry, VolumeInfo& info) {
  for (int axis = 0; axis < 3; ++axis) {
    const double low = entry.number(fmt::format("ExtMin{}", axis)).value_or(0);
    const double step = (entry.number(fmt::format("ExtMax{}", axis)).value_or(low) - low) / info.size[axis];
    if (!std::isnormal(step)) {
      info.notes.push_back(
          fmt::format("The file gives no extent along {}, so a voxel is taken to be 1 long.", "xyz"[axis]));
      continue;
    }
    info.spacing[axis] = std::abs(step);
    info.directions[axis][axis] = std::copysign(1.0, step);
    info.origin[axis] = low + step / 2;
  }
  info.length_unit = entry.text("Unit").empty() ? "um" : entry.text("Unit");
}

class ImarisVolume final : public VolumeSource {
 public:
  ImarisVolume(VolumeInfo info, VolumeIdentity identity, Catalog catalog)
      : VolumeSource(std::move(info), std::move(identity)), catalog_(std::move(catalog)) {}

 private:
  struct OpenFrame {
    std::string name;
    SharedArray array;
    std::endian order;
  };

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    if (voxels.empty()) return;
    const OpenFrame frame = open(region);
    const glm::u64vec3 first(region.box.min);
    const glm::u64vec3 count(region.box.size());
    const ArrayBox box{{first.z, first.y, first.x}, {count.z, count.y, count.x}, region.cache_directory};
    frame.array->read(box, voxels.data(), packed_strides(box.count, frame.array->element_size()));
    io::to_native_order(voxels, info().type, frame.order);
  }

  // A film has thousands of data sets, and each that is open has a cache of chunks. So only a few stay open.
  OpenFrame open(const VoxelRegion& region) const {
    constexpr std::size_t most_open = 16;
    const std::string name = imaris_name(region.level, region.selection);
    const std::scoped_lock lock(mutex_);
    if (const auto found = std::ranges::find(open_, name, &OpenFrame::name); found != open_.end()) {
      open_.splice(open_.begin(), open_, found);
      return open_.front();
    }
    const CatalogEntry* const entry = catalog_.find(name);
    if (entry == nullptr) throw io::cut_file(catalog_.path, "it has no '{}'", name);
    if (imaris_size(catalog_, *entry) != size(region.level) || entry->members[0].type != info().type)
      throw io::damaged_file(catalog_.path, "'{}' differs from the others in its size or type", name);
    open_.push_front({name, catalog_.open(*entry).array, entry->members[0].order});
    if (open_.size() > most_open) open_.pop_back();
    return open_.front();
  }

  Catalog catalog_;
  mutable std::mutex mutex_;
  /// The most recently used comes first.
  mutable std::list<OpenFrame> open_;
};

}  // namespace

bool is_imaris(const Catalog& catalog) { return catalog.find(imaris_name(0, {})) != nullptr; }

io::SharedVolume open_imaris(Catalog catalog) {
  std::map<std::string, const CatalogEntry*> entries;
  for (const CatalogEntry& entry : catalog.entries) entries[entry.name] = &entry;
  const CatalogEntry& first = *entries.at(imaris_name(0, {}));
  VolumeInfo info{
      .name = catalog.path.string(), .size = imaris_size(catalog, first), .type = first.members[0].type};
  while (entries.contains(imaris_name(0, {.channel = info.channels}))) ++info.channels;
  while (entries.contains(imaris_name(0, {.time = info.time_steps}))) ++info.time_steps;
  for (std::size_t level = 1; entries.contains(imaris_name(level, {})); ++level)
    info.coarse_levels.push_back(imaris_size(catalog, *entries.at(imaris_name(level, {}))));
  for (std::size_t channel = 0; channel < info.channels; ++channel)
    info.channel_names.push_back(entries.at(imaris_name(0, {.channel = channel}))->text("Name"));
  if (std::ranges::count(info.channel_names, "") == std::ssize(info.channel_names))
    info.channel_names.clear();
  place_imaris(first, info);
  VolumeIdentity identity = catalog.open(first).identity;
  return std::make_shared<ImarisVolume>(std::move(info), std::move(identity), std::move(catalog));
}

}  // namespace tandem::formats
