// Looks for counts and indices that lie beyond a view's arrays. `found` starts as zeros. Its first word is
// set if there is one, and its second is then the greatest.

#include "elements.cl"

kernel void check_count(global const uint* count, ulong capacity, global uint* found) {
  if (*count > capacity) vstore2((uint2)(1, *count), 0, found);
}

// Each work item takes every 64th index of a long run, which suits both caches and coalescing.
kernel void check_indices(global const uint* indices, uint length, global const uint* count, ulong vertices,
                          global uint* found) {
  const size_t start = get_global_id(0) / 64 * (64 * 16) + get_global_id(0) % 64;
  const size_t end = min((size_t)counted_length(count, 0, length), start + 64 * 16);
  uint greatest = 0;
  for (size_t i = start; i < end; i += 64) greatest = max(greatest, indices[i]);
  if (start >= end || greatest < vertices) return;
  atomic_or(found, 1);
  atomic_max(found + 1, greatest);
}

// An offset must be no less than the one before it, and at most `vertices`.
kernel void check_offsets(global const uint* offsets, uint length, ulong vertices, global uint* found) {
  const size_t i = get_global_id(0);
  if (i >= length || (offsets[i] <= vertices && (i == 0 || offsets[i - 1] <= offsets[i]))) return;
  atomic_or(found, 1);
  atomic_max(found + 1, offsets[i]);
}
