// A folder of tiles as one cloud. The tiles' lengths are laid end to end, in the order of their names.

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>
#include <utility>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/point_preview.hpp>
#include "readers.hpp"

namespace tandem::io {
namespace {

using TileOpener = std::function<SharedPoints(const std::filesystem::path&)>;

struct Tile {
  std::filesystem::path path;
  PointSourceInfo info;
  /// Where it starts in the whole.
  std::uint64_t begin = 0;
};

class TiledPoints final : public PointSource {
 public:
  TiledPoints(PointSourceInfo info, std::vector<Tile> tiles, TileOpener open)
      : PointSource(std::move(info)), tiles_(std::move(tiles)), open_(std::move(open)) {}

  // Each tile's ranges stay together, so that it is opened once for them.
  std::vector<PointRange> preview(std::uint64_t count) const override {
    std::vector<std::vector<PointRange>> parts(tiles_.size());
    run_in_parallel(tiles_.size(), [&](std::size_t i) {
      const double share = static_cast<double>(tiles_[i].info.length) / static_cast<double>(info().length);
      parts[i] = source_of(i)->preview(static_cast<std::uint64_t>(share * static_cast<double>(count)) + 1);
    });
    std::vector<PointRange> ranges;
    for (const std::uint64_t i : spread_order(tiles_.size())) {
      for (const PointRange& range : parts[i])
        ranges.push_back({tiles_[i].begin + range.begin, tiles_[i].begin + range.end});
    }
    return ranges;
  }

  void visit_las_records(const std::function<void(const LasRecords&)>& visit) const override {
    for (std::size_t i = 0; i < tiles_.size(); ++i) source_of(i)->visit_las_records(visit);
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    std::vector<PointRecord> part;
    std::size_t i = std::ranges::upper_bound(tiles_, begin, {}, &Tile::begin) - tiles_.begin() - 1;
    for (; i < tiles_.size() && tiles_[i].begin < end; ++i) {
      const Tile& tile = tiles_[i];
      const SharedPoints source = source_of(i);
      const bool is_first = points.empty();
      std::vector<PointRecord>& into = is_first ? points : part;
      source->read(std::max(begin, tile.begin) - tile.begin, end - tile.begin, into);
      if (info().full_color && tile.info.full_color && info().full_color != tile.info.full_color) {
        for (PointRecord& point : into) point.color *= *info().full_color / *tile.info.full_color;
      }
      if (!is_first) points.insert(points.end(), part.begin(), part.end());
      for (const std::string& note : source->notes()) add_note(note);
    }
  }

  // A process may have only about a thousand files open, and a survey may have more tiles.
  SharedPoints source_of(std::size_t tile) const {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(latest_first_, tile, &std::pair<std::size_t, SharedPoints>::first);
    if (found != latest_first_.end()) {
      latest_first_.splice(latest_first_.begin(), latest_first_, found);
      return found->second;
    }
    lock.unlock();
    SharedPoints source = open_(tiles_[tile].path);
    if (source->info().length != tiles_[tile].info.length)
      throw format_error(tiles_[tile].path,
                         "has changed since its folder was opened. Open the folder again.");
    lock.lock();
    latest_first_.emplace_front(tile, source);
    if (latest_first_.size() > 2 * worker_threads()) latest_first_.pop_back();
    return source;
  }

  std::vector<Tile> tiles_;
  TileOpener open_;
  mutable std::mutex mutex_;
  mutable std::list<std::pair<std::size_t, SharedPoints>> latest_first_;
};

// Returns what is known of a tile. A grid of tiles often has empty ones, whose length is then 0.
PointSourceInfo info_of_tile(const std::filesystem::path& path, const TileOpener& open) {
  try {
    return open(path)->info();
  } catch (const Error& error) {
    if (std::string_view(error.what()) != no_points_error(path).what()) throw;
    return {};
  }
}

void require_same_units(const Tile& tile, const Tile& other) {
  const PointSourceInfo& a = tile.info;
  const PointSourceInfo& b = other.info;
  const bool are_both_known = a.metres_per_xy && b.metres_per_xy;
  // A survey foot is two millionths longer than a foot, which is no reason to refuse.
  const auto differ = [](double x, double y) { return std::abs(x / y - 1) > 1e-4; };
  if ((a.is_geographic.has_value() && b.is_geographic.has_value() && a.is_geographic != b.is_geographic) ||
      (are_both_known &&
       (differ(a.metres_per_xy->x, b.metres_per_xy->x) || differ(a.metres_per_z, b.metres_per_z)))) {
    throw format_error(tile.path,
                       "has other units than '{}', so they are not tiles of one cloud. Open them one by one.",
                       other.path.string());
  }
}

void require_one_projection(std::span<const Tile> tiles) {
  const Tile* first = nullptr;
  for (const Tile& tile : tiles) {
    if (!tile.info.projection_code) continue;
    if (first == nullptr) first = &tile;
    if (tile.info.projection_code == first->info.projection_code) continue;
    throw format_error(tile.path,
                       "is in the projection EPSG:{}, and '{}' in EPSG:{}, so they are not tiles of one "
                       "cloud. Reproject them, or open them one by one.",
                       *tile.info.projection_code, first->path.string(), *first->info.projection_code);
  }
}

}  // namespace

SharedPoints open_tiles(const std::filesystem::path& folder, std::vector<std::filesystem::path> paths,
                        TileOpener open) {
  std::ranges::sort(paths);
  std::vector<Tile> tiles(paths.size());
  run_in_parallel(paths.size(), [&](std::size_t i) { tiles[i] = {paths[i], info_of_tile(paths[i], open)}; });
  std::erase_if(tiles, [](const Tile& tile) { return tile.info.length == 0; });
  if (tiles.empty()) throw no_points_error(folder);
  require_one_projection(tiles);

  // The first tile that names its units speaks for all.
  const auto named =
      std::ranges::find_if(tiles, [](const Tile& tile) { return tile.info.is_geographic.has_value(); });
  const Tile& model = named != tiles.end() ? *named : tiles.front();
  PointSourceInfo whole = model.info;
  whole.name = folder.string();
  whole.length = 0;
  for (Tile& tile : tiles) {
    require_same_units(tile, model);
    tile.begin = std::exchange(whole.length, whole.length + tile.info.length);
    whole.piece_length = std::min(whole.piece_length, tile.info.piece_length);
    if (!whole.has_color) whole.full_color = tile.info.full_color;
    whole.has_color = whole.has_color || tile.info.has_color;
    whole.has_intensity = whole.has_intensity || tile.info.has_intensity;
    whole.has_classification = whole.has_classification || tile.info.has_classification;
  }
  if (tiles.size() < paths.size())
    whole.notes.push_back(fmt::format("No points are in {} of the folder's {} tiles.",
                                      paths.size() - tiles.size(), paths.size()));
  return std::make_shared<TiledPoints>(std::move(whole), std::move(tiles), std::move(open));
}

}  // namespace tandem::io
