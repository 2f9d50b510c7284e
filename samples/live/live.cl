// The chain from a detector's raw counts to the picture. Each work item takes one pixel.

int2 pixel(void) { return (int2)(get_global_id(0), get_global_id(1)); }

// Pixels beyond the edge repeat the edge.
int index_of(int2 at) {
  const int2 size = (int2)(get_global_size(0), get_global_size(1));
  at = clamp(at, (int2)(0), size - 1);
  return at.y * size.x + at.x;
}

kernel void subtract_dark(global const ushort* raw, global const ushort* dark, global ushort* counts) {
  const int i = index_of(pixel());
  counts[i] = sub_sat(raw[i], dark[i]);
}

// A cosmic ray lights one pixel far more than its neighbours. Such a pixel takes their mean.
kernel void remove_spikes(global const ushort* counts, int is_on, global ushort* cleaned) {
  const int2 at = pixel();
  const uint mean = (counts[index_of(at + (int2)(1, 0))] + counts[index_of(at - (int2)(1, 0))] +
                     counts[index_of(at + (int2)(0, 1))] + counts[index_of(at - (int2)(0, 1))]) /
                    4;
  const uint own = counts[index_of(at)];
  cleaned[index_of(at)] = is_on && own > 2 * mean + 500 ? mean : own;
}
