// Copies arrays to a form that GL can read. Each kernel takes one chunk, whose first element has the index
// `first`.

#include "elements.cl"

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
                          global float* out, Rescale to_map) {
  const size_t i = get_global_id(0);
  if (i < length) out[first + i] = load_rescaled_value(data, layout, i, &to_map);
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

// Writes an indirect draw command for a count on the device, clamped to what the buffers hold. With
// `instance_vertices`, the count is one of instances.
kernel void write_draw_command(global const uint* count, uint capacity, uint instance_vertices,
                               uint instances, global uint* command) {
  const uint drawn = min(*count, capacity);
  command[0] = instance_vertices ? instance_vertices : drawn;
  command[1] = instance_vertices ? drawn : instances;
  command[2] = command[3] = command[4] = 0;
}
