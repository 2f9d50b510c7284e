// Kernels that break their declared access, and some that only seem to.

kernel void add_through_const(const global uint* cells) { ((global uint*)cells)[get_global_id(0)] += 1; }

kernel void flip_bit(const global uchar* bytes, uint at, uchar bit) { ((global uchar*)bytes)[at] ^= bit; }

kernel void swap_cells(const global uint* cells, uint first, uint second) {
  global uint* written = (global uint*)cells;
  const uint kept = written[first];
  written[first] = written[second];
  written[second] = kept;
}

kernel void flip_signs(const global uint* cells) { ((global uint*)cells)[get_global_id(0)] ^= 0x80000000; }

kernel void set_shorts(global ushort* shorts, uint stride) { shorts[stride * get_global_id(0)] = 7; }

kernel void set_bytes_but_one(global uchar* bytes, uint left) {
  if (get_global_id(0) != left) bytes[get_global_id(0)] = (uchar)get_global_id(0);
}

kernel void halve(global float* values) { values[get_global_id(0)] *= 0.5f; }

// Its output is in another order in each run, if work items run at the same time.
kernel void append(global uint* count, global uint* cells) {
  cells[atomic_inc(count)] = (uint)get_global_id(0) * 2654435761u;
}

kernel void only_reads(global uint* cells) {}
