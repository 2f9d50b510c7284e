// Writes what tells one frame, and one place, from every other.
kernel void stamp(global uint4* words, uint frame) {
  const uint i = get_global_id(0);
  words[i] = (uint4)(frame + i);
}
