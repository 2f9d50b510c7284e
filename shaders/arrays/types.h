// How kernels are told what a view's arrays hold.

#ifndef TANDEM_ARRAYS_TYPES_H
#define TANDEM_ARRAYS_TYPES_H

#include "../common/types.h"

typedef enum {
  FORMAT_F32,
  FORMAT_F64,
  FORMAT_U8,
  FORMAT_U16,
  FORMAT_U32,
  FORMAT_I8,
  FORMAT_I16,
  FORMAT_I32
} ScalarFormat;

typedef struct {
  uint stride;  // The bytes from one element to the next.
  uint offset;  // The bytes before the first.
  ScalarFormat format;
  uint components;
} ElementLayout;

// The bits of a double, since not every device has that type.
typedef ulong Double;

// Turns a number x of any type into the float (x - origin) / unit, and subtracts before it rounds. For a
// float x, the result is (x * scale - high - low) * factor.
typedef struct {
  Double origin;
  int exponent;
  float scale;  // Two to the power of `exponent`.
  float high;   // The sum of `high` and `low` is the origin times `scale`.
  float low;
  float factor;
  float padding;
} Rescale;

// These are in the order of Scale::Kind.
typedef enum { SPACING_LINEAR, SPACING_LOG, SPACING_SYMLOG } Spacing;

// Takes a value to its position in a colour map, which runs from 0 to 1.
typedef struct {
  Rescale linear;  // This is all that a linear spacing needs.
  Spacing spacing;
  // Otherwise the value is divided by `mantissa` times two to the power of `exponent`. The position is the
  // logarithm or the asinh of that, less `start`, times `factor`.
  float mantissa;
  int exponent;
  float start;
  float factor;
  float slack;  // How far rounding may put the ends of the range from 0 and 1.
} ToMap;

// Takes a value to a colour, together with a table. Colours are four sRGB bytes, red in the lowest.
typedef struct {
  ToMap to_map;
  uint under;
  uint over;
  uint nan;
  float last_entry;  // The index of the table's last colour.
} ValueColors;

// Takes the x, y and z of a position to the scene's space.
typedef struct Placement {
  Rescale axis[3];
} Placement;

// The extremes of one chunk of an array. It starts as all ones, and kernels only lower its words.
typedef struct {
  // The least x, y and z, then the complements of the greatest, as integers of the same order as the
  // numbers. A float's bits are in `high` alone.
  uint high[6];
  uint low[6];
  // The first is zero if some value is minus infinity, and the second if some is plus infinity.
  uint lacks_infinity[2];
} ChunkExtremes;

// The cells of a rectangle that lie in one chunk of a 2D array. Cells are numbered within the rectangle, x
// fastest.
typedef struct {
  ulong begin;
  ulong end;
  // The index of the rectangle's first cell, counted from the start of the chunk. A negative one wraps round,
  // since the host's `long` may have 32 bits.
  ulong corner;
  uint width;   // The rectangle's.
  uint stride;  // The array's width.
} CellWalk;

// The least and the greatest of some finite values. If there are none, `min` is above `max`.
typedef struct {
  Double min;
  Double max;
} ValueSpan;

// What one work item has found of the cells' moments. Both sums are of differences from the pivot, in units
// of two to the power of `moment_exponent`.
typedef struct {
  Double pivot;
  float sum;
  float squares;
  uint count;
  uint missing;
  int moment_exponent;
  int padding;
} Moments;

// Consecutive elements of a curve. It starts as all ones. The first two words hold `ordered_double`s.
typedef struct {
  ulong least;
  ulong not_greatest;
  Double last;
  ulong is_finite;
} CurveRun;

// The four cells around a point, and the share of the second of each pair, along x and along y.
typedef struct {
  Double corners[4];
  float share[2];
} CellSquare;

// The ray of a pick. At distance t along it, a pixel is pixel.x + t * pixel.y wide.
typedef struct {
  float4 origin;
  float4 direction;
  float4 pixel;
} PickRay;

#endif
