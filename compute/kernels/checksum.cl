// A 64-bit checksum that is limited only by the speed of memory. It is a sum of one term for each 16 bytes,
// so the order of work items does not matter, and it is 0 for contents that are all zeros.

// A pseudo-random odd factor for each position, so that moving data changes the sum.
ulong position_key(ulong index) {
  const ulong key = (index + 1) * 0xA3B195354A39B70DUL;
  return ((key ^ (key >> 29)) * 0x6C8E9CF570932BD5UL) | 1;
}

// Every step is invertible in each word, so a change to a single word always changes the term.
ulong term(uint4 words, ulong index) {
  const ulong folded = words.x * 0x8CB92BA72F3D8DD7UL + words.y * 0xD1342543DE82EF95UL +
                       words.z * 0x5851F42D4C957F2DUL + words.w * 0xF1357AEA2E62A9C5UL;
  return (folded ^ (folded >> 32)) * position_key(index);
}

// Each group sums one contiguous part of `data` into `sums`, and adds `stamp`. The group's size must be a
// power of two.
kernel void sum_stretches(const global uint4* data, ulong bytes, local ulong* scratch, global ulong* sums,
                          ulong stamp) {
  const ulong count = bytes / 16;
  const uint size = get_local_size(0);
  const uint lane = get_local_id(0);
  const ulong stretch = (count / get_global_size(0) + 1) * size;
  const ulong first = get_group_id(0) * stretch;
  const ulong end = min(first + stretch, count);

  ulong sum = 0;
  ulong i = first + lane;
  // Four loads in flight for each work item keep a GPU's memory busy.
  for (; i + 3 * size < end; i += 4 * size) {
    const uint4 a = data[i], b = data[i + size], c = data[i + 2 * size], d = data[i + 3 * size];
    sum += term(a, i) + term(b, i + size) + term(c, i + 2 * size) + term(d, i + 3 * size);
  }
  for (; i < end; i += size) sum += term(data[i], i);
  if (get_global_id(0) == 0) {
    const global uchar* all = (const global uchar*)data;
    for (ulong at = 16 * count; at < bytes; ++at) sum += all[at] * position_key(at);
  }

  scratch[lane] = sum;
  for (uint width = size / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < width) scratch[lane] += scratch[lane + width];
  }
  if (lane == 0) sums[get_group_id(0)] = scratch[0] + stamp;
}
