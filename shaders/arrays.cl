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

// Lowers extremes[0..2] to the least finite x, y and z, and extremes[3..5] to the complement of the greatest,
// as ordered bits. With `as_values`, x is what a colour map would show.
kernel void find_extremes(global const uchar* data, ElementLayout layout, uint length, ulong first,
                          global const uint* count, int as_values, global uint* extremes) {
  // Each work item takes every 64th element of a long run, which suits both caches and coalescing.
  const uint run = 64 * 64;
  const size_t start = get_global_id(0) / 64 * run + get_global_id(0) % 64;
  const size_t end = min((size_t)counted_length(count, first, length), start + run);
  float3 low = INFINITY;
  float3 high = -INFINITY;
  for (size_t i = start; i < end; i += 64) {
    const float3 v = as_values ? (float3)(load_value(data, layout, i), 0, 0) : load_vector(data, layout, i);
    if (!all(isfinite(v))) continue;
    low = fmin(low, v);
    high = fmax(high, v);
  }
  if (low.x > high.x) return;
  const uint found[6] = {ordered_bits(low.x),   ordered_bits(low.y),   ordered_bits(low.z),
                         ~ordered_bits(high.x), ~ordered_bits(high.y), ~ordered_bits(high.z)};
  for (int k = 0; k < 6; ++k) {
    if (found[k] < extremes[k]) atomic_min(extremes + k, found[k]);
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
