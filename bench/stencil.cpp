// Runs stencils over more data than the budget holds: cut into slabs by hand, and as a slab grid.

#include <fmt/format.h>

#include <ctime>
#include <tandem/compute/slab_grid.hpp>

#include "benchmark.hpp"

namespace tandem::bench {
namespace {

struct Stencil {
  std::size_t side = 0;
  std::size_t layers = 0;
  /// For the slabs that are cut by hand.
  std::size_t slab_layers = 0;
  Budget budget;
  Budget host_budget;

  std::size_t slab_cells() const { return side * side * slab_layers; }
  std::size_t cells() const { return side * side * layers; }
};

struct StencilRun {
  Milliseconds step{};
  /// The processor time of the Device's thread in one step. A driver that spins while it waits adds to it.
  Milliseconds own_thread{};
  /// Some cells from either end, after all steps.
  std::vector<float> ends;
};

Device open_for(const Settings& settings, const Stencil& stencil) {
  return Device(
      {.device = settings.device,
       .memory = {.budget = stencil.budget, .host_budget = stencil.host_budget, .packing = Packing::off}});
}

template <class Cells>
std::vector<float> ends_of(const Cells& cells, const Stencil& stencil) {
  const std::size_t count = stencil.side * stencil.side;
  std::vector<float> ends(2 * count);
  cells.read(std::span(ends).first(count), 0);
  cells.read(std::span(ends).last(count), stencil.cells() - count);
  return ends;
}

Milliseconds time_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// One step in each pass, over two arrays of slabs. A slab is dead once the one after it has been computed,
// except for the first, which the last one wraps round to.
StencilRun by_hand(const Settings& settings, const Stencil& stencil, Repeats repeats, bool consumes) {
  Device device = open_for(settings, stencil);
  const Program program = device.program("stencil.cl", {.embedded = kernel_files()});
  auto from = device.chunked_buffer<float>("from", stencil.cells(), stencil.slab_cells());
  auto to = device.chunked_buffer<float>("to", stencil.cells(), stencil.slab_cells());
  const std::size_t slabs = from.chunk_count();
  for (std::size_t i = 0; i < slabs; ++i)
    program["make_noise"].run(stencil.slab_cells(), overwrite(from.chunk(i)), i * stencil.slab_cells());
  const Milliseconds start = time_of_this_thread();
  const Milliseconds step = median_time(repeats, [&] {
    for (std::size_t i = 0; i < slabs; ++i) {
      const Buffer<float>& below = from.chunk((i + slabs - 1) % slabs);
      program["diffuse"].run(Range(stencil.side, stencil.side, stencil.slab_layers),
                             consumes && i > 1 ? consume(below) : below, from.chunk(i),
                             from.chunk((i + 1) % slabs), overwrite(to.chunk(i)));
    }
    if (consumes) from.discard();
    std::swap(from, to);
    device.end_frame();
    device.finish();
  });
  return {step, (time_of_this_thread() - start) / (repeats.warm_up + repeats.measured),
          ends_of(from, stencil)};
}

StencilRun as_slab_grid(const Settings& settings, const Stencil& stencil, Repeats repeats, int steps) {
  Device device = open_for(settings, stencil);
  const Program program = device.program("stencil.cl", {.embedded = kernel_files()});
  SlabGrid grid(device, {.size = {stencil.side, stencil.side, stencil.layers}, .edges = GridEdges::periodic});
  const auto cells = grid.add<float>("cells");
  {
    const auto noise = device.buffer<float>("noise", stencil.slab_cells());
    for (std::size_t first = 0; first < stencil.cells(); first += noise.size()) {
      program["make_noise"].run(noise.size(), overwrite(noise), first);
      cells.write(noise.read(), first);
    }
  }
  const Milliseconds call = median_time(repeats, [&] {
    grid.advance(steps, [&](const Slab& slab) {
      program["diffuse"].run(slab.range(), slab[cells], slab[cells], slab[cells], slab.next(cells));
    });
    device.end_frame();
    device.finish();
  });
  return {.step = call / steps, .ends = ends_of(cells, stencil)};
}

std::vector<Result> ping_pong(const Settings& settings) {
  Stencil stencil =
      settings.quick ? Stencil{64, 128, 4, 2150 * kib, 8 * mib} : Stencil{1024, 512, 16, 2100 * mib, 6 * gib};
  const std::string name =
      fmt::format("A ping-pong of {} under {}", format_bytes(2 * stencil.cells() * sizeof(float)),
                  stencil.budget.to_string());
  const Repeats repeats = settings.quick ? Repeats{2, 2} : Repeats{8, 15};
  const StencilRun kept = by_hand(settings, stencil, repeats, false);
  const StencilRun consumed = by_hand(settings, stencil, repeats, true);
  require(consumed.ends == kept.ends, "consuming changes no result");
  stencil.host_budget = settings.quick ? 512 * kib : 512 * mib;
  const StencilRun spilled = by_hand(settings, stencil, {2, 3}, false);
  return {{name + ", with `consume`", "ms", consumed.step.count(), "without", kept.step.count()},
          {fmt::format(
               "The same without, through the disk under a host budget of {}: work of the Device's thread",
               stencil.host_budget.to_string()),
           "ms", spilled.own_thread.count(), "the frame", spilled.step.count()}};
}

std::vector<Result> run_stencil(const Settings& settings) {
  std::vector<Result> results = ping_pong(settings);
  Stencil stencil =
      settings.quick ? Stencil{32, 512, 4, 512 * kib, 8 * mib} : Stencil{1024, 4096, 16, 2 * gib, 40 * gib};
  const std::string name = fmt::format("A step of a slab grid of {0}x{0}x{1} under {2}", stencil.side,
                                       stencil.layers, stencil.budget.to_string());
  const int steps = settings.quick ? 4 : 48;
  const StencilRun grid = as_slab_grid(settings, stencil, {2, 3}, steps);
  results.push_back({name, "ms", grid.step.count(), "one step a pass, by hand",
                     by_hand(settings, stencil, {2, 3}, true).step.count()});

  stencil.budget = {};
  const Bytes resident_bytes = 2 * stencil.cells() * sizeof(float);
  if (open_for(settings, stencil).stats().budget < resident_bytes) return results;
  const StencilRun resident = by_hand(settings, stencil, {steps, 4 * steps}, false);
  require(grid.ends == resident.ends, "the slab grid's result is the resident one, bit for bit");
  results.push_back({name, "ms", grid.step.count(), "all on the device", resident.step.count()});
  return results;
}

const Registration stencil_benchmark({"stencil", run_stencil});

}  // namespace
}  // namespace tandem::bench
