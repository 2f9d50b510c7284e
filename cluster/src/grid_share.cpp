#include "grid_share.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <cstring>

#include <tandem/compute/detail/grid_access.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "job.hpp"

namespace tandem::cluster {
namespace {

using detail::GridAccess;

/// A message has the tag of the side that it leaves by, since two ranks may be neighbours on both.
int tag_of(Side side) { return static_cast<int>(side); }

}  // namespace

GridShare::GridShare(App& app, const SlabGridOptions& options)
    : network(Job::network_of(app)),
      rank(cluster::rank(app)),
      // A grid without arrays takes no memory, and checks the options.
      whole(tandem::SlabGrid(app.device(), options).options()),
      split(whole, rank_count(app)),
      local(app.device(), split.held(rank)),
      queue_(app.device().queue()) {
  if (!network) return;
  if (local.options().edges != whole.edges) GridAccess::set_unchecked_ends(local, split.margin());
  const auto [width, height, depth] = whole.size;
  const DeviceInfo& device = app.device().info();
  const std::vector<std::string> devices =
      network->exchange(fmt::format("the making of a {} grid of {}x{}x{} with a margin of {}",
                                    whole.edges == GridEdges::periodic ? "periodic" : "fixed", width, height,
                                    depth, split.margin()),
                        device.name + device.driver);
  checks_seams_ = whole.is_repeatable && std::ranges::count(devices, devices.front()) == std::ssize(devices);
  const std::size_t margin = split.margin();
  const std::size_t own_end = split.lower_margin(rank) + split.own(rank).count;
  if (const std::optional<int> lower = split.neighbour(rank, Side::lower))
    borders_->push_back({Side::lower, *lower, margin, 0});
  if (const std::optional<int> upper = split.neighbour(rank, Side::upper))
    borders_->push_back({Side::upper, *upper, own_end - margin, own_end});
}

void GridShare::require_own(const DynamicGridArray& array) const {
  if (&array.extent() == &local.options().size) return;
  throw make_error(ErrorCode::invalid_argument, array.name(), "'{}' belongs to another slab grid.",
                   array.name());
}

void GridShare::advance(std::uint64_t count, const tandem::SlabGrid::Step& step) {
  if (!network) return local.advance(count, step);
  network->exchange(fmt::format("{} steps of a grid with {} arrays that change", count, changing.size()), "");
  if (split.own(rank).count == 0) return GridAccess::set_steps(local, local.steps() + count);
  const auto step_in_whole = [&](Slab slab) {
    slab.first = split.in_whole(rank, slab.first);
    step(slab);
  };
  break_off_on_failure([&] {
    for (const std::uint64_t goal = local.steps() + count; local.steps() < goal;)
      take_round(std::min(goal - local.steps(), split.steps_a_round()), step_in_whole);
  });
}

void GridShare::take_round(std::uint64_t count, const tandem::SlabGrid::Step& step) {
  start_receiving(changing);
  std::vector<Border*> unsent;
  for (Border& border : *borders_) {
    if (!changing.empty() &&
        GridAccess::look_ahead(local, {border.first_sent, split.margin()}, count, step, border.sent)) {
      network->start_send(border.neighbour, tag_of(border.side), border.sent);
    } else {
      unsent.push_back(&border);
    }
  }
  local.advance(count, step);
  // A driver may hold kernels back until it is asked for a result.
  clFlush(queue_);
  for (Border* border : unsent) read_and_send(*border, changing);
  network->finish_transfers();
  if (checks_seams_) check_seams();
  replace_margins(changing);
}

void GridShare::check_seams() const {
  for (const Border& border : *borders_) {
    const std::size_t innermost = border.side == Side::lower ? split.margin() - 1 : 0;
    std::span<const std::byte> rest = border.received;
    for (const DynamicGridArray& array : changing) {
      std::vector<std::byte> own(split.layer_cells() * array.element().bytes);
      array.read(own, (border.first_received + innermost) * split.layer_cells());
      if (std::memcmp(own.data(), &rest[innermost * own.size()], own.size()) != 0)
        throw detail::seam_error(array.name(), whole.halo);
      rest = rest.subspan(margin_bytes(array));
    }
  }
}

void GridShare::refresh_margins(const DynamicGridArray& array) {
  const std::span arrays(&array, 1);
  break_off_on_failure([&] {
    start_receiving(arrays);
    for (Border& border : *borders_) read_and_send(border, arrays);
    network->finish_transfers();
    replace_margins(arrays);
  });
}

Bytes GridShare::margin_bytes(const DynamicGridArray& array) const {
  return split.margin() * split.layer_cells() * array.element().bytes;
}

void GridShare::start_receiving(std::span<const DynamicGridArray> arrays) {
  Bytes bytes = 0;
  for (const DynamicGridArray& array : arrays) bytes += margin_bytes(array);
  for (Border& border : *borders_) {
    border.sent.resize(bytes);
    border.received.resize(bytes);
    network->start_receive(border.neighbour, tag_of(border.side == Side::lower ? Side::upper : Side::lower),
                           border.received);
  }
}

void GridShare::read_and_send(Border& border, std::span<const DynamicGridArray> arrays) {
  std::span<std::byte> rest = border.sent;
  for (const DynamicGridArray& array : arrays) {
    array.read(rest.first(margin_bytes(array)), border.first_sent * split.layer_cells());
    rest = rest.subspan(margin_bytes(array));
  }
  network->start_send(border.neighbour, tag_of(border.side), border.sent);
}

void GridShare::replace_margins(std::span<const DynamicGridArray> arrays) {
  for (const Border& border : *borders_) {
    std::span<const std::byte> rest = border.received;
    for (const DynamicGridArray& array : arrays) {
      GridAccess::replace_layers(array, border.first_received, rest.first(margin_bytes(array)));
      rest = rest.subspan(margin_bytes(array));
    }
  }
}

void GridShare::break_off_on_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    network->break_off(std::current_exception(), borders_);
    throw;
  }
}

}  // namespace tandem::cluster
