// The lossless packing of evicted buffers. Kernels and the host both compile this file.
//
// The data is cut into tiles, which are packed independently. Each value is predicted by the one before it,
// and only the difference is kept, with its sign in the lowest bit, so that most high bits are zero. Each row
// of 32 words of differences is then transposed into 32 bit planes, and the planes that are all zeros are
// left out.
//
// A packed copy is made of 32-bit words:
//
//   HEADER_WORDS     used while packing
//   TILE_WORDS       the bytes after the last whole tile, as they are
//   one for a tile   where its words start
//   for each tile    its first values, and for each row a mask of the planes that follow, and those planes

#ifndef PACKING_H
#define PACKING_H

#ifdef __OPENCL_VERSION__
#define PACKING_MEMORY global
#define PACKING_FUNCTION static inline __attribute__((always_inline))
#define PACKING_UNROLL _Pragma("unroll")
#else
#define PACKING_MEMORY
#define PACKING_FUNCTION static inline
#define PACKING_UNROLL
#endif

#define ROW_WORDS 32U
#define TILE_ROWS 4U
#define TILE_WORDS (TILE_ROWS * ROW_WORDS)
// The header's words: how many the tiles have taken so far, and whether any tile is wrong.
#define WORDS_TAKEN 0U
#define HAS_FAULT 1U
#define HEADER_WORDS 4U
#define TABLE_START (HEADER_WORDS + TILE_WORDS)
// Values of 8 bits, of 16 bits, and of 32 bits in vectors of one to four.
#define PREDICTORS 6U

// The state of a prediction. A word holds one or more values, which are called its lanes.
struct Predictor {
  unsigned lane_bits;
  // The highest bit of each lane.
  unsigned signs;
  // How many words back the prediction looks.
  unsigned stride;
  // The words before the next, the nearest first.
  unsigned before[4];
};

PACKING_FUNCTION struct Predictor predictor_of(unsigned index) {
  struct Predictor predictor = {32, 0x80000000U, index < 2 ? 1 : index - 1, {0, 0, 0, 0}};
  if (index < 2) {
    predictor.lane_bits = index == 0 ? 8 : 16;
    predictor.signs = index == 0 ? 0x80808080U : 0x80008000U;
  }
  return predictor;
}

// Starts a tile so that its first words, of which there are `stride`, predict themselves.
PACKING_FUNCTION void begin_tile(struct Predictor* predictor, const PACKING_MEMORY unsigned* first) {
  PACKING_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    if (i < predictor->stride)
      predictor->before[i] = first[predictor->stride - 1 - i] << (32 - predictor->lane_bits);
  }
}

// The last lane of the word that lies `stride` back, moved to the first lane.
PACKING_FUNCTION unsigned carried_in(const struct Predictor* predictor) {
  const unsigned nearer = predictor->stride == 1 ? predictor->before[0] : predictor->before[1];
  const unsigned farther = predictor->stride == 3 ? predictor->before[2] : predictor->before[3];
  return (predictor->stride < 3 ? nearer : farther) >> (32 - predictor->lane_bits);
}

PACKING_FUNCTION void remember_word(struct Predictor* predictor, unsigned word) {
  predictor->before[3] = predictor->before[2];
  predictor->before[2] = predictor->before[1];
  predictor->before[1] = predictor->before[0];
  predictor->before[0] = word;
}

// Adds lane by lane, with no carry from one into the next.
PACKING_FUNCTION unsigned add_lanes(unsigned a, unsigned b, unsigned signs) {
  return ((a & ~signs) + (b & ~signs)) ^ ((a ^ b) & signs);
}

// Turns the lowest bit of each lane into a whole lane of that bit.
PACKING_FUNCTION unsigned spread_lanes(unsigned lowest, unsigned lane_bits) {
  return lowest * (0xFFFFFFFFU >> (32 - lane_bits));
}

PACKING_FUNCTION unsigned difference_of(struct Predictor* predictor, unsigned word) {
  const unsigned signs = predictor->signs;
  const unsigned bits = predictor->lane_bits;
  const unsigned predicted = (word << (bits - 1) << 1) | carried_in(predictor);
  const unsigned difference = ~add_lanes(~word, predicted, signs);
  remember_word(predictor, word);
  return ((difference & ~signs) << 1) ^ spread_lanes((difference & signs) >> (bits - 1), bits);
}

PACKING_FUNCTION unsigned word_from(struct Predictor* predictor, unsigned stored) {
  const unsigned signs = predictor->signs;
  const unsigned bits = predictor->lane_bits;
  const unsigned difference = ((stored >> 1) & ~signs) ^ spread_lanes(stored & (signs >> (bits - 1)), bits);
  unsigned word = add_lanes(difference, carried_in(predictor), signs);
  if (bits == 8) word = add_lanes(word, word << 8, signs);
  if (bits <= 16) word = add_lanes(word, word << 16, signs);
  remember_word(predictor, word);
  return word;
}

// Exchanges the rows and columns of a square of bits, by exchanging ever smaller blocks across the diagonal.
PACKING_FUNCTION void transpose_bits(unsigned* words) {
  PACKING_UNROLL
  for (unsigned level = 0; level < 5; ++level) {
    const unsigned side = 16U >> level;
    const unsigned low_halves = 0xFFFFFFFFU / ((1U << side) + 1);
    PACKING_UNROLL
    for (unsigned i = 0; i < ROW_WORDS; ++i) {
      if ((i & side) != 0) continue;
      const unsigned differing = ((words[i] >> side) ^ words[i | side]) & low_halves;
      words[i | side] ^= differing;
      words[i] ^= differing << side;
    }
  }
}

// Unpacks the row that starts at `packed`, and returns where the next starts.
PACKING_FUNCTION const PACKING_MEMORY unsigned* unpack_row(struct Predictor* predictor,
                                                           const PACKING_MEMORY unsigned* packed,
                                                           unsigned* row) {
  const unsigned planes = *packed++;
  PACKING_UNROLL
  for (unsigned i = 0; i < ROW_WORDS; ++i) row[i] = ((planes >> i) & 1) != 0 ? *packed++ : 0;
  transpose_bits(row);
  PACKING_UNROLL
  for (unsigned i = 0; i < ROW_WORDS; ++i) row[i] = word_from(predictor, row[i]);
  return packed;
}

#endif
