#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "jobs.hpp"

namespace tandem::test {
namespace {

// Every cell depends on its place, the step, a constant, and the cells `reach` layers away. Column 0 is never
// written.
constexpr std::string_view mixing_kernel = R"(
  kernel void mix_layers(const global uint* cells, const global uint* salt, global uint* next, int layer_cells, int layers,
                         int reach, int wraps, uint first, uint all_layers, uint step) {
    const int cell = get_global_id(0), z = cell / layer_cells, x = cell % layer_cells;
    if (x == 0) return;
    const int below = wraps ? (z + layers - reach) % layers : max(z - reach, 0);
    const int above = wraps ? (z + reach) % layers : min(z + reach, layers - 1);
    next[cell] = 3 * cells[below * layer_cells + x] + 5 * cells[above * layer_cells + x] + cells[cell - 1] + salt[cell] +
                 (first + z) % all_layers * 7 + step;
  })";

Kernel mixer(App& app) {
  return app.device().program_from_text({"mix.cl", std::string(mixing_kernel)})["mix_layers"];
}

using Cells = GridArray<std::uint32_t>;

template <class AnyGrid>
Cells add_and_advance(AnyGrid& grid, const SlabGridOptions& options, const Kernel& mix,
                      const std::function<void(const Cells&)>& between_calls) {
  const auto numbers = [](std::uint32_t factor) {
    return [factor](std::size_t first, std::span<std::uint32_t> values) {
      for (std::uint32_t& value : values) value = static_cast<std::uint32_t>(first++) * factor;
    };
  };
  const Cells salt = grid.template add_constant<std::uint32_t>("salt", numbers(40503));
  Cells cells = grid.template add<std::uint32_t>("cells", numbers(2654435761));
  const auto layers_of = [&](const Extent& size) {
    return options.size.depth > 1 ? size.depth : size.height;
  };
  const auto step = [&](const Slab& slab) {
    mix.run(slab.size.count(), slab[cells], slab[salt], slab.next(cells),
            slab.size.count() / layers_of(slab.size), layers_of(slab.size), options.halo,
            options.edges == GridEdges::periodic ? 1 : 0, slab.first, layers_of(options.size), slab.step);
  };
  grid.advance(5, step);
  between_calls(cells);
  grid.advance(4, step);
  return cells;
}

void reverse(const Storable& array) {
  std::vector<std::uint32_t> values(array.bytes() / sizeof(std::uint32_t));
  array.read(0, std::as_writable_bytes(std::span(values)));
  std::ranges::reverse(values);
  array.write(0, std::as_bytes(std::span(values)));
}

void compare_grid(App& app, const Kernel& mix, const SlabGridOptions& options) {
  cluster::SlabGrid shared(app, options);
  const Cells cells =
      add_and_advance(shared, options, mix, [&](const Cells& array) { shared.with_whole(array, reverse); });
  shared.with_whole(cells, [&](const Storable& whole) {
    std::vector<std::uint32_t> found(options.size.count());
    whole.read(0, std::as_writable_bytes(std::span(found)));
    SlabGrid alone(app.device(), options);
    if (found != add_and_advance(alone, options, mix, reverse).read())
      throw std::runtime_error(fmt::format("the grid of {} cells differs.", found.size()));
    fmt::print("equal\n");
  });
  if (shared.steps() != 9) throw std::runtime_error("a rank has lost count of the steps.");
}

}  // namespace

void reach_beyond_halo(App& app) {
  cluster::SlabGrid grid(app, {.size = {4, 2, 40}, .halo = 1});
  add_and_advance(grid, {.size = {4, 2, 40}, .halo = 2}, mixer(app), [](const Cells&) {});
}

void wrap_unannounced(App& app) {
  cluster::SlabGrid grid(app, {.size = {4, 2, 40}});
  add_and_advance(grid, {.size = {4, 2, 40}, .edges = GridEdges::periodic}, mixer(app), [](const Cells&) {});
}

void compare_grids(App& app) {
  const Kernel mix = mixer(app);
  using enum GridEdges;
  const std::array<SlabGridOptions, 6> shapes{
      {{.size = {4, 2, 400}, .halo = 1, .edges = fixed},
       {.size = {4, 2, 23}, .halo = 3, .edges = periodic},
       {.size = {8, 50, 1}, .halo = 2, .edges = periodic},
       // Two ranks are neighbours on both sides, and the rest have no layers.
       {.size = {4, 2, 5}, .halo = 1, .edges = periodic},
       {.size = {4, 2, 3}, .halo = 1, .edges = periodic},
       {.size = {4, 2, 20}, .halo = 0, .edges = fixed}}};
  for (const SlabGridOptions& shape : shapes) compare_grid(app, mix, shape);

  // Each rank's part is cut into slabs. Under the second budget, there is no room to compute the margins
  // ahead.
  for (const Bytes budget : {192 * kib, 88 * kib}) {
    app.device().set_budget(budget);
    compare_grid(app, mix, {.size = {32, 32, 96}, .halo = 2, .edges = periodic});
  }
}

}  // namespace tandem::test
