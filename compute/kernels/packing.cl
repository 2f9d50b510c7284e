// Each work item handles one tile. packing.h describes the format.

#include "packing.h"

// Reads a row, replaces its words with their differences, and returns which bit planes those use.
PACKING_FUNCTION uint read_differences(struct Predictor* predictor, const global uint* words, uint* row) {
  uint planes = 0;
#pragma unroll
  for (uint i = 0; i < ROW_WORDS; i += 4) {
    const uint4 four = *(const global uint4*)(words + i);
    planes |= row[i] = difference_of(predictor, four.x);
    planes |= row[i + 1] = difference_of(predictor, four.y);
    planes |= row[i + 2] = difference_of(predictor, four.z);
    planes |= row[i + 3] = difference_of(predictor, four.w);
  }
  return planes;
}

PACKING_FUNCTION uint packed_words(uint index, const global uint* tile) {
  struct Predictor predictor = predictor_of(index);
  begin_tile(&predictor, tile);
  uint count = predictor.stride;
  uint row[ROW_WORDS];
  for (uint i = 0; i < TILE_ROWS; ++i)
    count += 1 + popcount(read_differences(&predictor, tile + i * ROW_WORDS, row));
  return count;
}

// Each group adds up how many words its tiles would take under each predictor.
kernel void measure(const global uint* words, uint tiles, global uint* counts) {
  local uint sums[PREDICTORS];
  for (uint index = get_local_id(0); index < PREDICTORS; index += get_local_size(0)) sums[index] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t tile = get_global_id(0); tile < tiles; tile += get_global_size(0)) {
    for (uint index = 0; index < PREDICTORS; ++index)
      atomic_add(&sums[index], packed_words(index, words + tile * TILE_WORDS));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint index = get_local_id(0); index < PREDICTORS; index += get_local_size(0))
    counts[get_group_id(0) * PREDICTORS + index] = sums[index];
}

// The header must be zeros. Tiles take their room in whatever order they get to it, which needs no scan.
kernel void pack(const global uint* words, uint tiles, uint index, global uint* packed, uint capacity) {
  const size_t tile = get_global_id(0);
  if (tile >= tiles) return;
  words += tile * TILE_WORDS;
  const uint count = packed_words(index, words);
  const uint start = TABLE_START + tiles + atomic_add(packed + WORDS_TAKEN, count);
  const bool fits = start + count <= capacity;
  packed[TABLE_START + tile] = fits ? start : 0;
  if (!fits) return;

  struct Predictor predictor = predictor_of(index);
  begin_tile(&predictor, words);
  packed += start;
  for (uint i = 0; i < predictor.stride; ++i) *packed++ = words[i];
  for (uint r = 0; r < TILE_ROWS; ++r) {
    uint row[ROW_WORDS];
    *packed++ = read_differences(&predictor, words + r * ROW_WORDS, row);
    transpose_bits(row);
#pragma unroll
    for (uint i = 0; i < ROW_WORDS; ++i) {
      if (row[i] != 0) *packed++ = row[i];
    }
  }
}

// If it `only_compares`, it writes no word, and notes in the header if one differs. One kernel does both, so
// that the comparison also vouches for the code that will unpack.
kernel void unpack(global uint* words, uint tiles, uint index, global uint* packed, uint only_compares) {
  const size_t tile = get_global_id(0);
  if (tile >= tiles) return;
  global uint4* fours = (global uint4*)(words + tile * TILE_WORDS);
  const uint start = packed[TABLE_START + tile];
  bool is_wrong = start == 0;
  if (!is_wrong) {
    struct Predictor predictor = predictor_of(index);
    begin_tile(&predictor, packed + start);
    const global uint* next = packed + start + predictor.stride;
    for (uint r = 0; r < TILE_ROWS; ++r) {
      uint row[ROW_WORDS];
      next = unpack_row(&predictor, next, row);
#pragma unroll
      for (uint i = 0; i < ROW_WORDS; i += 4, ++fours) {
        const uint4 four = (uint4)(row[i], row[i + 1], row[i + 2], row[i + 3]);
        if (only_compares != 0) {
          is_wrong |= any(*fours != four);
        } else {
          *fours = four;
        }
      }
    }
  }
  if (is_wrong) atomic_or(packed + HAS_FAULT, 1U);
}
