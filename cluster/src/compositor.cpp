// A parcel holds some rows of a layer, one after another. A row is its length in words, and then for each of
// its runs the masks, the fragments of the first plane, and those of the second.

#include "compositor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/stop_scope.hpp>

#include "merging.hpp"

namespace tandem::cluster {
namespace {

using engine::PackedLayer;
using Word = std::uint64_t;

std::uint32_t mask_of(Word masks, int plane) { return static_cast<std::uint32_t>(masks >> 32 * plane); }

/// Most runs are empty or full, and the baseline of x86 has no instruction that counts bits.
int count_in(std::uint32_t mask) { return mask == 0 ? 0 : mask == ~0U ? 32 : std::popcount(mask); }

/// One rank's first or second fragments in a run.
struct Plane {
  std::uint32_t mask = 0;
  const Word* fragments = nullptr;
};

/// Writes a fragment to `merged` for each pixel that has any, and returns their mask. `merged` may be where a
/// plane is. `lists` needs room for a run of each plane.
std::uint32_t merge_run(PackedLayer::Kind kind, std::span<const Plane> planes, std::span<Word> lists,
                        Word* merged) {
  if (planes.empty()) return 0;
  if (planes.size() == 1) {
    std::memmove(merged, planes.front().fragments, count_in(planes.front().mask) * sizeof(Word));
    return planes.front().mask;
  }
  std::array<std::uint32_t, PackedLayer::run_length> lengths{};
  std::uint32_t covered = 0;
  for (auto [mask, fragments] : planes) {
    for (covered |= mask; mask != 0; mask &= mask - 1) {
      const int x = std::countr_zero(mask);
      lists[x * planes.size() + lengths[x]++] = *fragments++;
    }
  }
  for (std::uint32_t left = covered; left != 0; left &= left - 1) {
    const int x = std::countr_zero(left);
    *merged++ = merge_fragments(kind, lists.subspan(x * planes.size(), lengths[x]));
  }
  return covered;
}

/// The rows of one layer, as they are packed into parcels and merged from them.
class Rows {
 public:
  Rows(const PackedLayer& layer, const Network& network, std::size_t threads)
      : layer_(layer),
        runs_(PackedLayer::runs_in_row(layer.size.x)),
        rank_(network.rank()),
        ranks_(network.size()),
        threads_(threads) {}

  /// Makes a parcel for each rank, of the rows that belong to it if it `is_packed`, and otherwise empty.
  template <class Filter>
  void pack(Parcels& parcels, Filter is_packed) const {
    std::vector<std::pair<int, int>> starts;  // Each row, and where it goes.
    parcels.offsets.assign(ranks_, 0);
    parcels.counts.assign(ranks_, 0);
    int end = 0;
    for (int owner = 0; owner < ranks_; ++owner) {
      parcels.offsets[owner] = end;
      for (int row = owner; is_packed(owner) && row < layer_.size.y; row += ranks_) {
        starts.emplace_back(row, end);
        end += length_of(row);
      }
      parcels.counts[owner] = end - parcels.offsets[owner];
    }
    parcels.words.resize(std::max<std::size_t>(parcels.words.size(), end));
    run_in_parallel(
        starts.size(), [&](std::size_t i) { pack_row(starts[i].first, &parcels.words[starts[i].second]); },
        threads_);
  }

  /// Merges the other ranks' parcels into this rank's own rows.
  void merge(const Parcels& parcels) const {
    std::vector<std::vector<const Word*>> sources(rows_of(rank_));
    for (int peer = 0; peer < ranks_; ++peer) {
      const std::vector<const Word*> rows = rows_in(parcels, peer);
      for (std::size_t i = 0; i < rows.size(); ++i) sources[i].push_back(rows[i]);
    }
    run_in_parallel(
        sources.size(), [&](std::size_t i) { merge_row(rank_ + i * ranks_, sources[i]); }, threads_);
  }

  /// Replaces the other ranks' rows with their parcels.
  void unpack(const Parcels& parcels) const {
    std::vector<const Word*> sources(layer_.size.y);
    for (int peer = 0; peer < ranks_; ++peer) {
      const std::vector<const Word*> rows = rows_in(parcels, peer);
      for (std::size_t i = 0; i < rows.size(); ++i) sources[peer + i * ranks_] = rows[i];
    }
    run_in_parallel(
        sources.size(),
        [&](std::size_t row) {
          if (sources[row] != nullptr) unpack_row(row, sources[row]);
        },
        threads_);
  }

 private:
  std::size_t rows_of(int owner) const { return (layer_.size.y + ranks_ - 1 - owner) / ranks_; }

  /// Where the first run of each row of a parcel is.
  static std::vector<const Word*> rows_in(const Parcels& parcels, int peer) {
    std::vector<const Word*> rows;
    const Word* const first = parcels.words.data() + parcels.offsets[peer];
    for (const Word* row = first; row < first + parcels.counts[peer]; row += *row) rows.push_back(row + 1);
    return rows;
  }

  int length_of(std::size_t row) const {
    int length = 1;
    for (std::size_t run = row * runs_; run < (row + 1) * runs_; ++run)
      length += 1 + count_in(mask_of(layer_.masks(run), 0)) + count_in(mask_of(layer_.masks(run), 1));
    return length;
  }

  void pack_row(std::size_t row, Word* start) const {
    Word* to = start + 1;
    for (std::size_t run = row * runs_; run < (row + 1) * runs_; ++run) {
      const Word masks = *to++ = layer_.masks(run);
      for (int plane = 0; plane < 2 && mask_of(masks, plane) != 0; ++plane)
        to = std::copy_n(layer_.fragments(run, plane), count_in(mask_of(masks, plane)), to);
    }
    *start = to - start;
  }

  /// The row must have been merged, so that it has no second plane.
  void unpack_row(std::size_t row, const Word* from) const {
    for (std::size_t run = row * runs_; run < (row + 1) * runs_; ++run) {
      const int count = count_in(mask_of(layer_.masks(run) = *from++, 0));
      std::copy_n(from, count, layer_.fragments(run, 0));
      from += count;
    }
  }

  /// `sources` is a copy, so that the threads of neighbouring rows share no cache line as they advance them.
  void merge_row(std::size_t row, std::vector<const Word*> sources) const {
    std::vector<Plane> planes;
    std::vector<Word> lists(PackedLayer::run_length * 2 * (sources.size() + 1));
    for (std::size_t run = row * runs_; run < (row + 1) * runs_; ++run) {
      planes.clear();
      for (int plane = 0; plane < 2 && mask_of(layer_.masks(run), plane) != 0; ++plane)
        planes.push_back({mask_of(layer_.masks(run), plane), layer_.fragments(run, plane)});
      for (const Word*& source : sources) {
        const Word masks = *source++;
        for (int plane = 0; plane < 2 && mask_of(masks, plane) != 0; ++plane) {
          planes.push_back({mask_of(masks, plane), source});
          source += count_in(mask_of(masks, plane));
        }
      }
      layer_.masks(run) = merge_run(layer_.kind, planes, lists, layer_.fragments(run, 0));
    }
  }

  PackedLayer layer_;
  std::size_t runs_;
  int rank_;
  int ranks_;
  std::size_t threads_;
};

}  // namespace

void Compositor::combine(Network& network, const PackedLayer& layer, bool is_for_all, std::size_t threads) {
  const StopScope only_readers_stop(nullptr);
  const int rank = network.rank();
  const Rows rows(layer, network, threads);
  rows.pack(outgoing_, [rank](int owner) { return owner != rank; });
  network.shuffle(outgoing_, incoming_);
  rows.merge(incoming_);

  // One copy of the merged rows serves all who want them.
  rows.pack(outgoing_, [&](int owner) { return owner == rank && (rank != 0 || is_for_all); });
  const int count = outgoing_.counts[rank];
  for (int peer = 0; peer < network.size(); ++peer) {
    outgoing_.offsets[peer] = 0;
    outgoing_.counts[peer] = peer != rank && (peer == 0 || is_for_all) ? count : 0;
  }
  network.shuffle(outgoing_, incoming_);
  rows.unpack(incoming_);
}

}  // namespace tandem::cluster
