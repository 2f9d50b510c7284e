// What the kernels that cast rays are told, and what they leave behind.

#ifndef TANDEM_VOLUMES_TYPES_H
#define TANDEM_VOLUMES_TYPES_H

#include "../arrays/types.h"
#include "../compositor/layers.h"

// The first three are in the order of VolumeMode.
typedef enum { MODE_BLEND, MODE_MAXIMUM, MODE_SURFACE, MODE_SLICE } CastMode;

// What a cast does besides updating its own rays' states.
typedef enum {
  CAST_ALONE,
  CAST_TAKING_FRAGMENTS,  // A blend takes in the translucent fragments as it passes them.
  CAST_ADDING_FRAGMENTS,  // A surface adds a fragment at every crossing.
  CAST_INTO_BINS          // A blend adds its samples to bins that it shares with other volumes.
} CastRole;

// Volumes that may overlap are cast together, through one slab of depth after another. A slab has this many
// bins, each about a voxel deep, and the samples within a bin are mixed.
enum { SLAB_BINS = 8 };

// Each entry of a transfer function's table is linear light and an opacity. The first is for the values under
// its range, and the last two for those over it and for NaN.
enum { TABLE_SIZE = 2048, OVER_ENTRY = TABLE_SIZE - 2, NAN_ENTRY = TABLE_SIZE - 1 };

// A cell is a cube of this many voxels a side. Rays skip the cells whose values cannot show.
enum { CELL = 8 };

// The shape of a work-group that measures cells.
enum { CELLS_PER_GROUP = 8, ITEMS_PER_CELL = 8 };

// The camera and the look of a volume. Positions are in voxels of the whole volume, and distances along a ray
// are measured along the view axis.
typedef struct {
  Columns3 origin;  // The ray through the pixel position (x, y) has [0] + x * [1] + y * [2] of these two.
  Columns3 direction;
  Columns3 to_eye;         // Turns a step in voxels into eye space, in lengths of the volume's longest side.
  Columns3 normal_to_eye;  // Does the same for a gradient.
  float4 clip_min;
  float4 clip_max;
  float4 plane;      // Of a slice.
  float4 color;      // Of a surface, in linear light. If red is negative, the table gives all but alpha.
  float4 slab;       // Only the depths from x to y are cast, and a bin is z deep.
  float4 linearize;  // Window depth d is at (x + y * d) / (z + w * d) along the view axis.
  int2 size;         // Of the viewport.
  int pixel_stride;  // One ray stands for this many pixels each way.
  int interpolate;   // Whether a slice does.
  float front;       // Where rays begin.
  float step;        // Between samples, in voxels.
  // These two take a sample to a position in the table. If the scale is not linear, the logarithm or the
  // asinh of the result is taken, and the next two are applied to that.
  float table_scale;
  float table_offset;
  float spaced_scale;
  float spaced_offset;
  float density;
  float shading;
  float level;        // The position in the table of a surface, or that below which a blend shows nothing.
  int takes_maximum;  // Whether a slice shows the maximum of the samples under a pixel, or their average.
  uint surface;       // What each of its fragments adds to `Passage::surfaces`.
  int padding;
} CastView;

// How a brick's voxels are stored.
typedef struct {
  int4 size;  // Of all that can be sampled, the voxels that overlap its neighbours included.
  // A chunk of a Grid holds the slices from `own_begin` up to `own_end`. Its neighbours hold the others.
  int own_begin;
  int own_end;
  int slices_before;  // How many slices the chunk before it holds.
  // Positions in a chunk count from the grid's first slice, so that they are rounded alike however the grid
  // is cut. This is the first slice that the chunk can sample.
  int first_slice;
  ToMap rescale;
  int more_padding[2];
} BrickShape;

// Where a brick is in the volume. Its core is the part that no other brick draws.
typedef struct {
  float4 core_min;
  float4 core_max;
  float4 corner;  // From which positions in it count.
} CastBrick;

// A pixel of a slice takes at most this many samples each way. Its state has their number in the lowest bits,
// and above those the sum of their positions in the table, in sixteenths of an entry. The sum is an integer
// so that it does not depend on the order of the bricks.
enum { MOST_SLICE_SAMPLES = 256, SLICE_COUNT_BITS = 17, SLICE_COUNT_MASK = (1 << SLICE_COUNT_BITS) - 1 };

// What a ray has gathered in the bricks so far. All zeros is a ray that has met nothing.
typedef struct {
  // Premultiplied colour and opacity, in 16 bits each. For a maximum, the first word is its position in the
  // table. A slice uses both words as one number, for its samples.
  uint light[2];
  float depth;  // The distance of what contributes most to the pixel.
} RayState;

// What the casts of one picture share about a ray. It starts as zeros.
typedef struct {
  ushort surfaces;  // A sum over the surfaces that it has crossed, by which edges are found.
  uchar taken;      // How many of its fragments are already part of its light.
  uchar used_bins;  // A bit for each bin that holds light.
} Passage;

#endif
