kernel void add(global uint* cells, uint amount) { cells[get_global_id(0)] += amount; }

kernel void count_from(global uint* cells, uint first) {
  cells[get_global_id(0)] = first + (uint)get_global_id(0);
}

kernel void mix_in(const global uint* from, global uint* to) {
  const size_t i = get_global_id(0);
  to[i] = to[i] * 3 + from[i];
}

kernel void twice(const global uint* from, global uint* to) {
  to[get_global_id(0)] = 2 * from[get_global_id(0)];
}

kernel void look(const global uint* cells) {}

// A ported kernel, which only reads `from` but does not say so.
kernel void add_from(global uint* from, global uint* to) { to[get_global_id(0)] += from[get_global_id(0)]; }
