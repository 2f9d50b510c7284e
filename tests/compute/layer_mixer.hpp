#pragma once

#include <tandem/compute/slab_grid.hpp>

#include "fixture.hpp"

namespace tandem::test {

/// A slab grid that `mix_layers` advances, beside the same steps on the host.
struct LayerMixer {
  LayerMixer(Device& device, const SlabGridOptions& options)
      : mix(device.program("stencils.cl", {.embedded = compute_kernels()})["mix_layers"]),
        grid(device, options),
        expected(counting(options.size.count(), 11)),
        layers(static_cast<int>(options.size.depth > 1 ? options.size.depth : options.size.height)),
        layer_cells(static_cast<int>(options.size.count()) / layers),
        reach(static_cast<int>(options.halo)),
        wraps(options.edges == GridEdges::periodic) {
    cells = grid.add<Cell>("cells");
    cells.write(expected);
    weights = grid.add_constant<Cell>("weights", [](std::size_t first, std::span<Cell> chunk) {
      std::iota(chunk.begin(), chunk.end(), static_cast<Cell>(first));
    });
  }

  void step(const Slab& slab) const {
    mix.run(slab.range(), slab[cells], slab.next(cells), slab[weights], layer_cells,
            slab.size.count() / layer_cells, reach, wraps ? 1 : 0, slab.first, layers, slab.step);
  }

  void advance(std::uint64_t count) const {
    grid.advance(count, [this](const Slab& slab) { step(slab); });
  }

  /// Whether the grid holds what the host computes for as many steps.
  testing::AssertionResult is_right() {
    for (; expected_steps < grid.steps(); ++expected_steps) {
      const Cells before = expected;
      const Cell* const in = before.data();
      Cell* const out = expected.data();
      for (int z = 0; z < layers; ++z) {
        const int below = wraps ? (z - reach + layers) % layers : std::max(z - reach, 0);
        const int above = wraps ? (z + reach) % layers : std::min(z + reach, layers - 1);
        for (int within = 0, cell = z * layer_cells; within < layer_cells; ++within, ++cell) {
          out[cell] = 3 * in[below * layer_cells + within] + 5 * in[above * layer_cells + within] +
                      7 * in[z * layer_cells + (within + 1) % layer_cells] + cell + expected_steps * z;
        }
      }
    }
    const Cells actual = cells.read();
    if (actual == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "after " << expected_steps << " steps, the first wrong layer is "
           << (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / layer_cells;
  }

  Kernel mix;
  SlabGrid grid;
  GridArray<Cell> cells;
  GridArray<Cell> weights;
  Cells expected;
  Cell expected_steps = 0;
  int layers;
  int layer_cells;
  /// What the kernel does, which is at first what the options say.
  int reach;
  bool wraps;
};

}  // namespace tandem::test
