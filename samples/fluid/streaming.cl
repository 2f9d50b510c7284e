// Where the populations of a D3Q19 lattice live. The host defines NX, NY, NZ and LANES.
//
// A cell has a resting population and nine opposite pairs. Each is stored less its weight, so that still
// fluid is all zeros and a float keeps its digits for the flow.
//
// Streaming is in place (Lehmann's Esoteric Pull). Each link between two cells has two slots, stored with the
// cell that it points to. A cell reads one slot of each of its 18 links and writes its outgoing population
// back to that same slot; the next step, the two ends of the link swap slots. So no two cells touch one slot
// in a step, and there is one lattice rather than two. A solid cell does nothing: what is sent to it is read
// back two steps later, going the other way, which is a no-slip wall halfway between the cells.

// A work item takes LANES cells along x: one on a GPU, and a vector of eight on a CPU.
#if LANES == 8
typedef float8 real;
typedef int8 lanes;
#define READ(pointer) vload8(0, pointer)
#define WRITE(pointer, value) vstore8(value, 0, pointer)
#define TO_LANES convert_int8
#else
typedef float real;
typedef int lanes;
#define READ(pointer) (*(pointer))
#define WRITE(pointer, value) (*(pointer) = (value))
#define TO_LANES convert_int
#endif

// Calls `visit(pair, x, y, z)` for one direction of each pair. A macro, so that every compiler unrolls it.
// clang-format off
#define EACH_PAIR(visit)                                    \
  visit(0, 1, 0, 0)  visit(1, 0, 1, 0)  visit(2, 0, 0, 1)   \
  visit(3, 1, 1, 0)  visit(4, 1, -1, 0) visit(5, 1, 0, 1)   \
  visit(6, 1, 0, -1) visit(7, 0, 1, 1)  visit(8, 0, 1, -1)
// clang-format on

// The slot, in its own cell, of the population that arrives along a pair's direction; and the slot, in the
// next cell in that direction, of the one that arrives against it.
#define ALONG(pair) (1 + 2 * (pair) + parity)
#define AGAINST(pair) (2 + 2 * (pair) - parity)

#define INLINE static inline __attribute__((always_inline))

// Returns the coordinate of the neighbouring cell, wrapping around at the edges.
INLINE uint beside(uint at, int step, uint size) {
  return step > 0 ? (at + 1 == size ? 0 : at + 1) : step < 0 ? (at == 0 ? size - 1 : at - 1) : at;
}

INLINE uint row_beside(uint3 at, int y, int z) { return beside(at.y, y, NY) + NY * beside(at.z, z, NZ); }

INLINE uint cell_beside(uint3 at, int x, int y, int z) {
  return beside(at.x, x, NX) + NX * row_beside(at, y, z);
}

// The 19 slots of a row lie together, so that a step walks through memory once rather than in 19 places.
INLINE size_t row_start(uint slot, uint row) { return ((size_t)row * 19 + slot) * NX; }

// Reads one slot of the cells at the offset (x, y, z) from the work item's own, where x is 0 or 1.
INLINE real read_slot(const global float* f, uint slot, uint3 at, int x, int y, int z) {
  const global float* row = f + row_start(slot, row_beside(at, y, z));
#if LANES == 8
  if (x != 0 && at.x + 8 == NX) return (float8)(vload4(0, row + NX - 7), vload3(0, row + NX - 3), row[0]);
#endif
  return READ(row + beside(at.x, x, NX));
}

// Writes such a slot, in the lanes where `writes` is true.
INLINE void write_slot(global float* f, uint slot, uint3 at, int x, int y, int z, real value, lanes writes) {
  global float* row = f + row_start(slot, row_beside(at, y, z));
#if LANES == 8
  value = select(read_slot(f, slot, at, x, y, z), value, writes);
  if (x != 0 && at.x + 8 == NX) {
    vstore4(value.lo, 0, row + NX - 7);
    vstore3(value.s456, 0, row + NX - 3);
    row[0] = value.s7;
    return;
  }
#else
  if (!writes) return;
#endif
  WRITE(row + beside(at.x, x, NX), value);
}
