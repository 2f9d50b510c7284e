#include "whole_arrays.hpp"

#include <algorithm>
#include <set>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/message.hpp>

namespace tandem::cluster {
namespace {

constexpr int piece_tag = 2;

struct PieceRequest {
  std::size_t array = 0;
  ElementRange cells;
  bool writes = false;
};

/// Carries rank 0's requests out, in each rank.
class PieceService {
 public:
  PieceService(Network& network, const std::vector<SharedArray>& arrays)
      : network_(network), arrays_(arrays) {}

  /// In rank 0.
  Storable whole(std::size_t index) {
    const SharedArray& array = arrays_[index];
    const auto [width, height, depth] = array.grid->whole.size;
    Storable whole(array.held);
    whole.shape = depth > 1 ? std::vector{depth, height, width} : std::vector{height, width};
    whole.read = [this, index](Bytes offset, std::span<std::byte> piece) {
      const PieceRequest request = ask(index, offset, piece.size(), false);
      const auto [own, first_held] = part_of(request, 0);
      if (own.size != 0) arrays_[index].held.read(piece.subspan(own.offset, own.size), first_held);
      with_others(request, [&](int peer, ByteRange part) {
        network_.start_receive(peer, piece_tag, piece.subspan(part.offset, part.size));
      });
    };
    whole.write = [this, index](Bytes offset, std::span<const std::byte> piece) {
      const PieceRequest request = ask(index, offset, piece.size(), true);
      const auto [own, first_held] = part_of(request, 0);
      if (own.size != 0) arrays_[index].held.write(piece.subspan(own.offset, own.size), first_held);
      with_others(request, [&](int peer, ByteRange part) {
        network_.start_send(peer, piece_tag, piece.subspan(part.offset, part.size));
      });
    };
    return whole;
  }

  /// In the other ranks. It returns once rank 0 has no more requests.
  void serve() {
    std::vector<std::byte> bytes;
    while (const std::optional<PieceRequest> request = share(std::nullopt)) {
      const auto [own, first_held] = part_of(*request, network_.rank());
      if (own.size == 0) continue;
      bytes.resize(own.size);
      const DynamicGridArray& held = arrays_.at(request->array).held;
      if (request->writes) {
        network_.start_receive(0, piece_tag, bytes);
      } else {
        held.read(bytes, first_held);
        network_.start_send(0, piece_tag, bytes);
      }
      network_.finish_transfers();
      if (request->writes) held.write(bytes, first_held);
    }
  }

  /// Returns rank 0's request.
  std::optional<PieceRequest> share(std::optional<PieceRequest> request) {
    const std::string own = network_.rank() == 0 ? engine::to_message(request) : "";
    request = engine::from_message<std::optional<PieceRequest>>(
        network_.exchange("a piece of a grid", own).front());
    if (request && request->writes) written_.insert(request->array);
    return request;
  }

  void refresh_margins() {
    for (const std::size_t index : written_) arrays_[index].grid->refresh_margins(arrays_[index].held);
  }

 private:
  /// The bytes of a piece that one rank owns, and the index of their first cell among those that it holds.
  struct Part {
    ByteRange bytes;
    std::size_t first_held = 0;
  };

  PieceRequest ask(std::size_t index, Bytes offset, Bytes bytes, bool writes) {
    const SharedArray& array = arrays_[index];
    const Bytes element = array.held.element().bytes;
    const Bytes all = array.grid->whole.size.count() * element;
    if (offset % element != 0 || bytes % element != 0 || offset > all || bytes > all - offset) {
      throw make_error(ErrorCode::invalid_argument, array.held.name(),
                       "{} bytes from byte {} are not whole cells within '{}'.", bytes, offset,
                       array.held.name());
    }
    const PieceRequest request{index, {offset / element, bytes / element}, writes};
    share(request);
    return request;
  }

  Part part_of(const PieceRequest& request, int rank) const {
    const SharedArray& array = arrays_.at(request.array);
    const LayerSplit& split = array.grid->split;
    const std::size_t first_own = split.own(rank).first * split.layer_cells();
    const std::size_t begin = std::max(request.cells.first, first_own);
    const std::size_t end = std::min(request.cells.first + request.cells.count,
                                     first_own + split.own(rank).count * split.layer_cells());
    if (begin >= end) return {};
    const Bytes element = array.held.element().bytes;
    return {{(begin - request.cells.first) * element, (end - begin) * element},
            begin - first_own + split.lower_margin(rank) * split.layer_cells()};
  }

  template <class Start>
  void with_others(const PieceRequest& request, Start start) {
    for (int peer = 1; peer < network_.size(); ++peer) start(peer, part_of(request, peer).bytes);
    network_.finish_transfers();
  }

  Network& network_;
  const std::vector<SharedArray>& arrays_;
  std::set<std::size_t> written_;
};

}  // namespace

void with_whole_arrays(Network* network, const std::vector<SharedArray>& arrays,
                       const std::function<void(std::span<const Storable>)>& use) {
  std::vector<Storable> wholes;
  if (network == nullptr) {
    for (const SharedArray& array : arrays) wholes.emplace_back(array.held);
    return use(wholes);
  }
  PieceService service(*network, arrays);
  try {
    if (network->rank() == 0) {
      for (std::size_t index = 0; index < arrays.size(); ++index) wholes.push_back(service.whole(index));
      use(wholes);
      service.share(std::nullopt);
    } else {
      service.serve();
    }
  } catch (...) {
    network->break_off(std::current_exception(), nullptr);
    throw;
  }
  service.refresh_margins();
}

}  // namespace tandem::cluster
