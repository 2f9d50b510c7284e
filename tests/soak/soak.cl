// The soak writes the definition of INCREMENT above this text, and another one for each reload.

kernel void advance(global uint* words, uint count, uint multiplier) {
  const uint i = get_global_id(0);
  if (i < count) words[i] = words[i] * multiplier + INCREMENT;
}

// The top 24 bits of a word, from 0 to 1, which a float holds exactly.
kernel void show(global const uint* words, uint word_count, global float* values, uint count) {
  const uint i = get_global_id(0);
  if (i < count) values[i] = (float)(words[i % word_count] >> 8) * 0x1p-24f;
}
