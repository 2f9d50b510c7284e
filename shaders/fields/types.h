// What the kernels that read a grid of vectors are told.

#ifndef TANDEM_FIELDS_TYPES_H
#define TANDEM_FIELDS_TYPES_H

#include "../arrays/types.h"

// Places in it count voxels from the outer corner of the first.
typedef struct {
  int4 size;
  float4
      spacing;  // The lengths of a voxel's edges, in units of w, which is the longest of them in the world.
  ElementLayout layout;
  ulong chunk_size;
  ulong padding;
} VectorGrid;

// What all the streamlines of a view have in common.
typedef struct {
  uint count;            // How many there are. Each runs one way from its seed.
  uint segments;         // Each has this many, and so one more point.
  float segment_length;  // In the units of the grid's spacing.
  uint ways;             // How many start at each seed.
  float first_way;       // 1 if the first of those runs with the vectors, and -1 if against them.
} Tracing;

typedef enum { TRACER_ENDED, TRACER_RUNNING, TRACER_AT_EDGE } TracerState;

// How far one streamline has come.
typedef struct {
  float4 at;   // Its place. In w is the length that remains of its segment.
  uint point;  // The point that this place is to be written to.
  uint steps;  // How many it has taken in this segment.
  TracerState state;
  uint padding;
} Tracer;

#endif
