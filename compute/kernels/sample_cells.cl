// Copies the middle cell of each block of `stride` cubed, from the layers that `cells` holds, into a reduced
// grid. The range is the part of the reduced grid that those layers cover. A cell has `units` of type UNIT.
kernel void sample_cells(const global UNIT* cells, long first_layer, ulong width, ulong height, ulong layers,
                         ulong stride, uint units, global UNIT* reduced) {
  const ulong x = min((ulong)get_global_id(0) * stride + stride / 2, width - 1);
  const ulong y = min((ulong)get_global_id(1) * stride + stride / 2, height - 1);
  const ulong z = min((ulong)get_global_id(2) * stride + stride / 2, layers - 1) - first_layer;
  const ulong from = (z * height + y) * width + x;
  const ulong to =
      (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  for (uint i = 0; i < units; ++i) reduced[to * units + i] = cells[from * units + i];
}
