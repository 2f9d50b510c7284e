// What views do with arrays before GL sees them. Each kernel takes one chunk, whose first element is `first`.

#include "array.cl"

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

// Copies indices or packed colours, which must keep their bits.
kernel void gather_words(global const uchar* data, ElementLayout layout, uint length, ulong first, uint words,
                         global uint* out) {
  const size_t i = get_global_id(0);
  if (i >= length) return;
  for (uint w = 0; w < words; ++w) {
    out[(first + i) * words + w] = as_uint(vload4(w, element_address(data, layout, i)));
  }
}

// Writes an indirect draw command for a count on the device, clamped to what the buffers hold, and keeps the
// highest count for the host to report. With `instance_vertices`, the count is one of instances.
kernel void write_draw_command(global const uint* count, uint capacity, uint instance_vertices,
                               uint instances, global uint* command, global uint* highest) {
  const uint drawn = min(*count, capacity);
  command[0] = instance_vertices ? instance_vertices : drawn;
  command[1] = instance_vertices ? drawn : instances;
  command[2] = command[3] = command[4] = 0;
  *highest = max(*highest, *count);
}
