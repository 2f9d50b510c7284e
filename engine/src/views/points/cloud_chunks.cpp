#include "views/points/cloud_chunks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tandem::engine {
namespace {

// Small chunks make good use of a tight budget, and large ones keep the launches from costing more than the
// drawing.
std::size_t words_of_chunk(Device& device, Bytes whole) {
  const Bytes most =
      std::min({whole / 24, 128 * mib, device.stats().budget / 16, device.info().max_allocation});
  return std::max(most, 32 * kib) / sizeof(std::uint32_t);
}

// Returns how many of `clusters`, whose points are in `words`, the chunk had room for. Their headers go
// before those in `unwritten`.
std::size_t append_clusters(CloudChunk& chunk, std::span<const PointCluster> clusters,
                            std::span<const std::uint32_t> words, std::vector<PointCluster>& unwritten) {
  const std::size_t old_end = chunk.points_end;
  std::vector<PointCluster> headers;
  for (PointCluster cluster : clusters) {
    const std::size_t header_words = (unwritten.size() + headers.size() + 1) * cluster_header_words;
    if (chunk.points_end + cluster.word_count() + header_words > chunk.headers_begin) break;
    cluster.first_word = static_cast<std::uint32_t>(chunk.points_end);
    chunk.points_end += cluster.word_count();
    chunk.bounds.include({cluster.corner, cluster.corner + cluster.step * 65536.0f});
    headers.push_back(cluster);
  }
  if (headers.empty()) return 0;
  chunk.words.write(words.subspan(clusters.front().first_word, chunk.points_end - old_end), old_end);
  unwritten.insert(unwritten.begin(), headers.begin(), headers.end());
  return headers.size();
}

}  // namespace

void CloudChunks::write_headers() {
  if (unwritten_headers.empty()) return;
  CloudChunk& chunk = list.back();
  const std::size_t begin = chunk.headers_begin - unwritten_headers.size() * cluster_header_words;
  chunk.words.untyped().write(std::as_bytes(std::span(unwritten_headers)), begin * sizeof(std::uint32_t));
  chunk.headers_begin = begin;
  chunk.cluster_count += unwritten_headers.size();
  unwritten_headers.clear();
}

void CloudChunks::add(Device& device, const ClusteredPoints& piece, bool is_last, const OnFull& on_full) {
  const auto close_last = [&] {
    if (list.empty()) return;
    write_headers();
    list.back().is_full = true;
    if (on_full) on_full(list.back());
  };
  for (std::span<const PointCluster> rest = piece.clusters; !rest.empty();) {
    rest =
        rest.subspan(list.empty() ? 0 : append_clusters(list.back(), rest, piece.words, unwritten_headers));
    if (rest.empty()) break;
    close_last();
    std::size_t words = words_of_chunk(device, expected_bytes);
    if (is_last)
      words = std::min(
          words, piece.words.size() - rest.front().first_word + (rest.size() + 1) * cluster_header_words);
    words -= words % cluster_header_words;
    list.push_back({.words = device.buffer<std::uint32_t>(fmt::format("{}[{}]", name, list.size()), words),
                    .headers_begin = words});
  }
  point_count += piece.summary.count;
  if (is_last) close_last();
}

}  // namespace tandem::engine
