// Copies arrays to a form that GL can read. Each kernel takes one chunk, whose first element has the index
// `first`.

#include "value_colors.cl"

// Copies to packed floats, `layout.components` to an element.
kernel void gather_floats(global const uchar* data, ElementLayout layout, uint length, ulong first,
                          global float* out) {
  const size_t i = get_global_id(0);
  if (i >= length) return;
  for (uint c = 0; c < layout.components; ++c) {
    out[(first + i) * layout.components + c] =
        load_scalar(element_address(data, layout, i), layout.format, c);
  }
}

// Copies to two or three floats in the scene's space.
kernel void gather_positions(global const uchar* data, ElementLayout layout, uint length, ulong first,
                             global float* out, Placement placement) {
  const size_t i = get_global_id(0);
  if (i >= length) return;
  const float3 position = load_position(data, layout, i, &placement);
  if (layout.components == 2) {
    vstore2(position.xy, first + i, out);
  } else {
    vstore3(position, first + i, out);
  }
}

// Copies to positions in a colour map.
kernel void gather_values(global const uchar* data, ElementLayout layout, uint length, ulong first,
                          global float* out, ToMap to_map) {
  const size_t i = get_global_id(0);
  if (i < length) out[first + i] = load_map_position(data, layout, i, &to_map);
}

// Copies indices or packed colours, which must keep their bits.
kernel void gather_words(global const uchar* data, ElementLayout layout, uint length, ulong first,
                         global uint* out, uint words) {
  const size_t i = get_global_id(0);
  if (i >= length) return;
  for (uint w = 0; w < words; ++w) {
    out[(first + i) * words + w] = as_uint(vload4(w, element_address(data, layout, i)));
  }
}

// Copies `length` bytes to the byte at `first`, four for each work item.
kernel void gather_bytes(global const uchar* data, ulong length, ulong first, global uchar* out) {
  const size_t start = 4 * get_global_id(0);
  for (size_t i = start; i < min((ulong)start + 4, length); ++i) out[first + i] = data[i];
}

// Writes an indirect draw command for counts on the device. A null `count` stands for `length`, which also
// limits it, and a null `instance_count` for `instances`. With `instance_vertices`, each element is an
// instance.
kernel void write_draw_command(global const uint* count, uint length, uint instance_vertices,
                               global const uint* instance_count, uint instances, global uint* command) {
  const uint drawn = counted_length(count, 0, length);
  // A negative count is an error that the host has yet to see.
  if (instance_count) instances = (uint)max(as_int(*instance_count), 0);
  command[0] = instance_vertices ? instance_vertices : drawn;
  command[1] = instance_vertices ? drawn : instances;
  command[2] = command[3] = command[4] = 0;
}
