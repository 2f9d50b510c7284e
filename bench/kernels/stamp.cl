// Writes a value that depends on both the frame and the position, so that stale or misplaced data is noticed.
kernel void stamp(global uint4* words, uint frame) {
  const uint i = get_global_id(0);
  words[i] = (uint4)(frame + i);
}
