#pragma once

#include <tandem/cluster/slab_grid.hpp>

#include "layer_split.hpp"
#include "network.hpp"

namespace tandem::cluster {

/// The state behind a cluster::SlabGrid: one rank's layers, as an ordinary grid, and the exchange of its
/// margins.
///
/// Steps are taken in *rounds*, each of which uses up the margins. A round first computes just the layers
/// that the neighbours will need at its end, so that those travel while the rest are computed.
class GridShare {
 public:
  static GridShare& of(const SlabGrid& grid) { return *grid.share_; }

  GridShare(App& app, const SlabGridOptions& options);

  void advance(std::uint64_t count, const tandem::SlabGrid::Step& step);
  /// Gives one array its margins afresh, after its layers have been written.
  void refresh_margins(const DynamicGridArray& array);
  /// Throws `invalid_argument` unless the array is of this grid.
  void require_own(const DynamicGridArray& array) const;

  /// Null if the App has only one rank.
  const std::shared_ptr<Network> network;
  const int rank;
  const SlabGridOptions whole;
  const LayerSplit split;
  tandem::SlabGrid local;
  /// The arrays that are not constant, in the order in which they were added.
  std::vector<DynamicGridArray> changing;

 private:
  /// The layers that cross to and from one neighbour, one array after another.
  struct Border {
    Side side = Side::lower;
    int neighbour = 0;
    /// Where those that are sent, and those that are received, begin among the layers that this rank holds.
    std::size_t first_sent = 0;
    std::size_t first_received = 0;
    std::vector<std::byte> sent;
    std::vector<std::byte> received;
  };

  void take_round(std::uint64_t count, const tandem::SlabGrid::Step& step);
  Bytes margin_bytes(const DynamicGridArray& array) const;
  void start_receiving(std::span<const DynamicGridArray> arrays);
  void read_and_send(Border& border, std::span<const DynamicGridArray> arrays);
  /// Throws unless this rank and its neighbours agree on the layers that both have computed.
  void check_seams() const;
  void replace_margins(std::span<const DynamicGridArray> arrays);
  /// Runs `work`. If that throws, the neighbours are left waiting, so the job cannot go on.
  void break_off_on_failure(const std::function<void()>& work);

  cl_command_queue queue_;
  /// Devices of different kinds may round differently, so their layers are not compared.
  bool checks_seams_ = false;
  std::shared_ptr<std::vector<Border>> borders_ = std::make_shared<std::vector<Border>>();
};

}  // namespace tandem::cluster
