// A word is the phase of a ripple. Its high bits make the picture; its low bits differ from word to word and
// from tile to tile, so that no misplaced, stale or lost word can pass for the right one. tiles.cpp repeats
// the arithmetic to check it.

uint scramble(uint tile, uint word) { return (word * 0x9E3779B1u + tile * 0x85EBCA6Bu) >> 8; }

kernel void ripple(global uint* words, uint tile, uint step, global uchar* thumbnails) {
  const uint i = get_global_id(0);
  const int x = i % SIDE - 4 - tile * 7 % 24;
  const int y = i / SIDE % SIDE - 4 - tile * 11 % 24;
  const uint phase = (step == 0 ? (uint)(x * x + y * y) << 23 : words[i]) - (1u << 27) - scramble(tile, i);
  words[i] = phase;
  if (i < SIDE * SIDE) {
    // The thumbnail leaves out the scrambling, which would eventually hide the ripple.
    const uint smooth = phase + (step + 1) * scramble(tile, i);
    thumbnails[tile * SIDE * SIDE + i] = (uchar)(127.5f + 127.0f * sinpi((float)smooth * 0x1p-31f));
  }
}
