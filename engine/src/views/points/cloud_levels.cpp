#include "views/points/cloud_levels.hpp"

#include <algorithm>

#include "gpu/toolkit.hpp"

namespace tandem::engine {
namespace {

std::size_t words_of_level(std::size_t clusters, std::uint32_t most_points) {
  return clusters * (cluster_header_words + 3 * std::size_t{most_points});
}

// The finest of five levels that fits, or else the coarsest. The finest has about a twelfth of the points.
std::uint32_t points_that_fit(std::size_t clusters, Bytes room) {
  std::uint32_t points = 64;
  while (points > 4 && words_of_level(clusters, points) * sizeof(std::uint32_t) > room) points /= 2;
  return points;
}

// The size of all the managed data that has contents which cannot be made again, or that is on the device.
Bytes bytes_in_use(const Device& device) {
  Bytes bytes = 0;
  for (const BufferInfo& buffer : device.buffers()) {
    if (!buffer.charge && buffer.place != Place::zeros && buffer.place != Place::source)
      bytes += buffer.bytes;
  }
  return bytes;
}

}  // namespace

CloudLevels::CloudLevels(const ViewContext& context, CloudStore& store, Bytes reserved)
    : context_(context), chunks_(store.chunks()) {
  Bytes whole = 0;
  Bytes coarse = 0;
  Bytes filled = 0;
  std::size_t clusters = 0;
  bool is_on_device = true;
  for (const CloudChunk& chunk : chunks_.list) {
    whole += chunk.words.bytes();
    coarse += chunk.coarse.words.bytes();
    filled += chunk.points_end * sizeof(std::uint32_t);
    clusters += chunk.cluster_count;
    is_on_device = is_on_device && chunk.is_on_device();
  }
  if (clusters == 0 || (is_on_device && coarse == 0 && store.is_loaded())) return;

  const MemoryStats memory = context.device.stats();
  const Bytes left = memory.budget - std::min(memory.budget, memory.render + memory.shared);
  const Bytes expected = store.is_loaded() ? whole : std::max(whole, chunks_.expected_bytes);
  const Bytes in_use = bytes_in_use(context.device);
  const Bytes others = in_use - std::min(in_use, whole + coarse);
  if (expected + others <= left) {
    for (CloudChunk& chunk : chunks_.list) chunk.coarse = {};
    return;
  }
  // Other clouds, volumes and the program's own buffers each get room in proportion to their size.
  const double share = static_cast<double>(expected) / static_cast<double>(expected + others);
  room_ = static_cast<Bytes>(share * static_cast<double>(left - std::min(left, reserved)));
  const bool may_add_to_floor = coarse > 0 || memory.floor + reserved <= memory.budget;
  if (room_ < 2 * chunks_.list.front().words.bytes() || !may_add_to_floor) return;
  if (!store.is_loaded())
    clusters = static_cast<std::size_t>(static_cast<double>(clusters) * static_cast<double>(expected) /
                                        static_cast<double>(filled));
  most_points_ = points_that_fit(clusters, room_ / 2);
  enough_points_ = points_that_fit(clusters, room_ / 5 * 2);
}

void CloudLevels::provide(CloudChunk& chunk) const {
  if (!are_used() || !chunk.is_full) return;
  const std::uint32_t has = chunk.coarse.most_points;
  const bool is_too_fine = has > most_points_;
  if (has != 0 && !is_too_fine && (has >= enough_points_ || !chunk.is_on_device())) return;
  const CoarseLevel level{
      context_.device.buffer<std::uint32_t>("coarse " + chunk.words.name(),
                                            words_of_level(chunk.cluster_count, most_points_)),
      most_points_};
  level.words.set_priority(Priority::high);
  context_.toolkit.kernel("points/thin.cl", "thin_clusters")
      .run(Range(chunk.cluster_count * most_points_).padded_to_groups_of(64),
           is_too_fine ? chunk.coarse.words : chunk.words, is_too_fine ? 0 : chunk.headers_begin,
           chunk.cluster_count, most_points_, level.words);
  chunk.coarse = level;
}

void CloudLevels::keep_on_device(std::span<CloudChunk* const> ranked) const {
  Bytes room = room_;
  for (const CloudChunk& chunk : chunks_.list) room -= std::min(room, chunk.coarse.words.bytes());
  const Bytes chunk_bytes = chunks_.list.front().words.bytes();
  const bool do_all_fit = ranked.size() <= room / chunk_bytes;
  // Refining streams the other chunks through the room of three.
  if (!do_all_fit) ranked = ranked.first(std::max<Bytes>(room / chunk_bytes, 3) - 3);
  std::vector<bool> is_wanted(chunks_.list.size());
  for (const CloudChunk* chunk : ranked) is_wanted[chunk - chunks_.list.data()] = true;
  for (std::size_t i = 0; i < is_wanted.size(); ++i) {
    CloudChunk& chunk = chunks_.list[i];
    if (!chunk.is_full || chunk.is_wanted == is_wanted[i]) continue;
    chunk.is_wanted = is_wanted[i];
    chunk.words.set_priority(chunk.is_wanted ? Priority::normal : Priority::low);
  }
  // The next frame would wait for a chunk from the disk. That pays only if it ends the need for drafts.
  const auto missing = std::ranges::find_if(ranked, [&](const CloudChunk* chunk) {
    return !chunk->is_on_device() && (do_all_fit || chunk->words.place() != Place::disk);
  });
  if (missing != ranked.end()) (*missing)->words.prefetch();
}

}  // namespace tandem::engine
