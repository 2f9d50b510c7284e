// Finds the least and the greatest finite x, y and z in one chunk of an array, whose first element is
// `first`. `subject` is an ExtremesSearch::Of.

#include "../common/peek.cl"
#include "elements.cl"

// Each work item takes every 64th element of a long run, which suits both caches and coalescing.
size_t run_start(void) { return get_global_id(0) / 64 * (64 * 64) + get_global_id(0) % 64; }

size_t run_end(uint length) { return min((size_t)length, run_start() + 64 * 64); }

enum { OF_POSITIONS, OF_VALUES, OF_OPACITIES };

float3 load_subject(global const uchar* data, ElementLayout layout, size_t index, int subject) {
  if (subject == OF_POSITIONS) return load_vector(data, layout, index);
  if (subject == OF_OPACITIES) return (float3)(load_color(data, layout, index) >> 24, 0, 0);
  const float value = load_value(data, layout, index);
  return (float3)(value, value > 0.0f ? value : FLT_MAX, 0);
}

void lower(global uint* word, uint value) {
  if (value < PEEK(word)) atomic_min(word, value);
}

kernel void find_extremes(global const uchar* data, ElementLayout layout, uint length, ulong first,
                          global const uint* count, int subject, uint chunk, global ChunkExtremes* chunks) {
  global ChunkExtremes* extremes = chunks + chunk;
  const size_t end = run_end(counted_length(count, first, length));
  float3 low = INFINITY;
  float3 high = -INFINITY;
  for (size_t i = run_start(); i < end; i += 64) {
    const float3 v = load_subject(data, layout, i, subject);
    if (all(isfinite(v))) {
      low = fmin(low, v);
      high = fmax(high, v);
    } else if (isinf(v.x)) {
      lower(extremes->lacks_infinity + (v.x > 0.0f), 0);
    }
  }
  if (low.x > high.x) return;
  const uint found[6] = {ordered_bits(low.x),   ordered_bits(low.y),   ordered_bits(low.z),
                         ~ordered_bits(high.x), ~ordered_bits(high.y), ~ordered_bits(high.z)};
  for (int k = 0; k < 6; ++k) lower(extremes->high + k, found[k]);
}

// Not every device has 64-bit atomics, so pass 0 finds the high words, and pass 1 the low words that go with
// them.
kernel void find_wide_extremes(global const uchar* data, ElementLayout layout, uint length, ulong first,
                               global const uint* count, int subject, uint chunk,
                               global ChunkExtremes* chunks, int pass) {
  global ChunkExtremes* extremes = chunks + chunk;
  const size_t end = run_end(counted_length(count, first, length));
  ulong found[6] = {ULONG_MAX, ULONG_MAX, ULONG_MAX, ULONG_MAX, ULONG_MAX, ULONG_MAX};
  for (size_t i = run_start(); i < end; i += 64) {
    Double v[3] = {subject == OF_VALUES ? load_wide_value(data, layout, i) : 0, 0, 0};
    if (subject == OF_VALUES) v[1] = (long)v[0] > 0 ? v[0] : DOUBLE_INFINITY - 1;
    for (uint c = 0; c < 3; ++c) {
      if (subject == OF_POSITIONS && c < layout.components)
        v[c] = load_wide(element_address(data, layout, i), layout.format, c);
    }
    if (is_finite_double(v[0]) && is_finite_double(v[1]) && is_finite_double(v[2])) {
      for (int c = 0; c < 3; ++c) {
        found[c] = min(found[c], ordered_double(v[c]));
        found[c + 3] = min(found[c + 3], ~ordered_double(v[c]));
      }
    } else if ((v[0] & ~DOUBLE_SIGN) == DOUBLE_INFINITY) {
      lower(extremes->lacks_infinity + (v[0] == DOUBLE_INFINITY), 0);
    }
  }
  for (int k = 0; k < 6; ++k) {
    const uint high = (uint)(found[k] >> 32);
    if (pass == 0) lower(extremes->high + k, high);
    if (pass == 1 && high == extremes->high[k]) lower(extremes->low + k, (uint)found[k]);
  }
}
