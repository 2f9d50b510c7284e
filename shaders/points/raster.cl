// Drawing points with integer atomics. Each pixel keeps the least of its points' depth and colour, taken as
// one number, so the picture does not depend on the order in which points or chunks arrive.

#ifndef TANDEM_RASTER_CL
#define TANDEM_RASTER_CL

#include "../common/peek.cl"
#include "../common/reciprocal.cl"
#include "types.h"

// Every form of the kernel must round alike, so multiplications fuse only where `fma` says so.
#pragma OPENCL FP_CONTRACT OFF

#if WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// A disc this small covers no pixel's middle but that of its own pixel.
#define ONE_PIXEL_RADIUS 0.5f

#define ALL_ROWS ((int2)(0, 1))

// With wide atomics, `colors` has a ulong for each pixel and `depths` is null.
typedef struct {
  global uint* colors;
  global uint* depths;
} Target;

float4 transform(float4 x, float4 y, float4 z, float4 origin, float3 point) {
  return fma(x, (float4)point.x, fma(y, (float4)point.y, fma(z, (float4)point.z, origin)));
}

// Pixel, depth and 1/w. For a point behind the eye, the depth is beyond the back plane.
float4 project(float4 clip) {
  const float inverse_w = RECIPROCAL(clip.w);
  return (float4)(clip.xyz * inverse_w, inverse_w);
}

bool has_depth(float4 point) { return point.z > 0.0f && point.z < 1.0f; }

bool is_on_screen(const RasterView* view, float4 point) {
  return has_depth(point) && point.x >= 0.0f && point.y >= 0.0f && point.x < view->size.x &&
         point.y < view->size.y;
}

float radius_in_pixels(const RasterView* view, float factor, float inverse_w) {
  return clamp(view->radius * factor * inverse_w, view->least_radius, view->most_radius);
}

// The early depth test. Most points fail it, and so cost neither an atomic nor a read of their colour.
bool may_show(Target target, uint pixel, uint depth) {
  return depth <= PEEK(WIDE_ATOMICS ? &target.colors[2 * pixel + 1] : &target.depths[pixel]);
}

void deposit(const RasterView* view, Target target, uint pixel, uint depth, uint color) {
#if WIDE_ATOMICS
  atom_min((global ulong*)target.colors + pixel, upsample(depth, color));
#else
  atomic_min((view->pass == 0 ? target.depths : target.colors) + pixel, view->pass == 0 ? depth : color);
#endif
}

// Draws a disc that bulges toward the eye, so that overlapping neighbours meet along a line. Several work
// items may share it: each draws the rows from its `share.x` on, in steps of `share.y`.
void draw_disc(const RasterView* view, Target target, float4 point, float radius, uint color, int2 share) {
  const int2 own = convert_int2_sat_rtn(point.xy);
  // Oclgrind miscomputes the `max` of an integer vector and a scalar.
  const int2 low = max(min(convert_int2_sat_rtp(point.xy - 0.5f - radius), own), (int2)(0));
  const int2 high = min(max(convert_int2_sat_rtn(point.xy - 0.5f + radius), own), view->size - 1);
  const float curvature = view->depth_per_pixel * point.w * RECIPROCAL(radius);
  for (int y = min(low.y, view->size.y) + share.x; y <= high.y; y += share.y) {
    for (int x = low.x; x <= high.x; ++x) {
      const float2 offset = (float2)(x, y) + 0.5f - point.xy;
      const float inside = radius * radius - offset.x * offset.x - offset.y * offset.y;
      if (inside < 0.0f && (x != own.x || y != own.y)) continue;
      const uint pixel = y * view->size.x + x;
      const uint depth = as_uint(fmax(point.z - fmax(inside, 0.0f) * curvature, 0.0f));
      if (may_show(target, pixel, depth)) deposit(view, target, pixel, depth, color);
    }
  }
}

#endif
