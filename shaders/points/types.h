// What the kernels that draw points are told.

#ifndef TANDEM_POINTS_TYPES_H
#define TANDEM_POINTS_TYPES_H

#include "../arrays/types.h"
#include "../compositor/layers.h"

// The camera, and the size of a point.
typedef struct {
  Columns4 to_window;  // Its results, divided by w, are pixels from the bottom left corner, and depth.
  int2 size;           // Of the viewport, in pixels.
  float radius;        // In pixels, where w is 1.
  float least_radius;
  float most_radius;
  float depth_per_pixel;  // How much depth changes over the length of a pixel's width, where w is 1.
  int pass;               // Without 64-bit atomics, pass 0 finds the depths and pass 1 their colours.
  int padding;
} RasterView;

// PAINT_INDEX writes each point's index in place of a colour, for picking.
typedef enum { PAINT_UNIFORM, PAINT_COLORS, PAINT_MAPPED, PAINT_INDEX } DotPaint;

// Consecutive dots that lie within one chunk of each of their arrays.
typedef struct {
  ulong first;  // The index of the first among all the view's points.
  uint length;
  uint position_start;  // These three are its indices within the chunks.
  uint paint_start;
  uint radius_start;
  ValueColors colors;  // For PAINT_MAPPED.
  DotPaint paint;
  uint color;  // For PAINT_UNIFORM.
} DotRun;

// The camera, and the size of a sphere.
typedef struct {
  Columns4 to_eye;
  int2 size;         // Of the viewport, in pixels.
  int2 tiles;        // The same, in tiles.
  float axis[2];     // The pixel that lies straight ahead.
  float pixel_size;  // In the scene's units, at a distance of 1 if the camera has perspective.
  int is_perspective;
  float depth_factor;  // Depth is linear in eye space's z, or under perspective in -1 / z.
  float depth_offset;
  float radius;          // In the scene's units, or 0 for the default.
  float default_radius;  // In pixels.
} SphereView;

enum {
  WIDEST_KERNEL_SPHERE = 48,  // In pixels. GL draws any sphere that is wider.
  SPHERE_TILE = 4,            // The side of the tiles by which hidden spheres are skipped, in pixels.
  SPHERE_LANES = 4,           // How many work items draw one sphere. It divides SPHERE_GROUP.
  SPHERE_GROUP = 256,
  SPHERE_BLOCK = 16 * SPHERE_GROUP,  // How many spheres a group counts.
};

typedef enum { BY_RGB, BY_HEIGHT, BY_INTENSITY, BY_CLASS } CloudColoring;

typedef struct {
  float4
      height;  // A point's height is the dot product of this and (x, y, z, 1), from 0 to 1 over the survey.
  ValueColors colors;
  // These take that height, what `intensity_of` gives, or a class to the value that `colors` maps.
  float factor;
  float offset;
  CloudColoring coloring;
  // The places of an IntensityCoding that is not linear. Otherwise they are 0.
  float low_place;
  float place_width;
  int padding;
} CloudPaint;

// Which points of a cloud are drawn: those within four slabs, three of which make a box, and of no hidden
// class.
typedef struct {
  Columns4 across;  // Takes a position to its coordinate across each slab.
  float4 from;
  float4 to;
  uint hidden_classes[8];  // A bit for each.
} CloudCut;

// How clusters are drawn from a sample of their points, which grow until they close the gaps.
typedef struct {
  uint cluster_count;
  uint lanes;             // How many work items share a cluster.
  uint most_points;       // A cluster that has fewer than this has all its points.
  float pixels_per_unit;  // Where w is 1.
  float spacing;          // Between neighbours, or 0 if that follows from each cluster's box.
  float most_side;        // Then a cluster stands for a square of at most this side.
  float most_radius;      // In pixels.
  float setback;          // How many times its growth a point is pushed away from the eye.
} CloudSample;

// How many work items draw one cluster of a cloud.
enum { CLUSTER_GROUP = 128 };

#endif
