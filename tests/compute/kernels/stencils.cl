// Each is written for a whole grid, and knows nothing of slabs. The sums are of integers, so that the host
// can repeat them exactly, and each neighbour has a weight of its own, so that no mix-up cancels.

// A 2D grid is passed as one of height 1, whose layers are its rows.
kernel void mix_layers(const global uint* in, global uint* out, global uint* weights, int layer_cells,
                       int layers, int reach, int wraps, int first, int grid_layers, uint step) {
  const int cell =
      (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  const int z = cell / layer_cells, within = cell % layer_cells;
  const int below = wraps ? (z - reach + layers) % layers : max(z - reach, 0);
  const int above = wraps ? (z + reach) % layers : min(z + reach, layers - 1);
  out[cell] = 3 * in[below * layer_cells + within] + 5 * in[above * layer_cells + within] +
              7 * in[z * layer_cells + (within + 1) % layer_cells] + weights[cell] +
              step * ((first + z) % grid_layers);
}

// Leaves the cells at the edges as they are, by never writing them.
kernel void mix_interior(const global uint* in, global uint* out) {
  const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  if (x == 0 || y == 0 || x == width - 1 || y == get_global_size(1) - 1) return;
  const int cell = y * width + x;
  out[cell] = in[cell - 1] + 3 * in[cell + 1] + 5 * in[cell - width] + 7 * in[cell + width];
}

// The first and the last row come from the two rows within, as for a second-order boundary.
kernel void mix_one_sided(const global uint* in, global uint* out) {
  const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  const int cell = y * width + x, inward = y == 0 ? width : y == get_global_size(1) - 1 ? -width : 0;
  out[cell] =
      inward != 0 ? 4 * in[cell + inward] - in[cell + 2 * inward] : in[cell - width] + 3 * in[cell + width];
}

// Half of a leapfrog step, in place: `to` takes in the row of `from` that lies `ahead`.
kernel void take_row(const global uint* from, global uint* to, int ahead) {
  const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  to[y * width + x] += 3 * from[clamp(y + ahead, 0, (int)get_global_size(1) - 1) * width + x];
}
