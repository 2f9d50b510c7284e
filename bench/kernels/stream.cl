// These kernels touch a whole buffer with as little work as possible, so that transfers dominate the frame
// time.

kernel void add_one(global uint4* cells) { cells[get_global_id(0)] += 1; }

// Counts the cells that are not `expected`, which keeps the reads from being optimised away.
kernel void count_others(const global uint4* cells, uint expected, global uint* others) {
  if (any(cells[get_global_id(0)] != expected)) atomic_inc(others);
}

kernel void sum_three(const global uint* a, const global uint* b, const global uint* c, global uint* sum) {
  const size_t i = get_global_id(0);
  sum[i] += a[i] + b[i] + c[i];
}

// Each work item adds 256 words to `sum`.
kernel void add_up(const global uint4* cells, global uint* sum) {
  uint4 sums = 0;
  for (uint i = 0; i < 64; ++i) sums += cells[i * get_global_size(0) + get_global_id(0)];
  atomic_add(sum, sums.x + sums.y + sums.z + sums.w);
}
