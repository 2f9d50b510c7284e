// Where a sphere lies on the screen, and so whether kernels or GL draw it. This mirrors the vertex and
// geometry stages of spheres.glsl.

#ifndef TANDEM_SPHERE_OUTLINE_CL
#define TANDEM_SPHERE_OUTLINE_CL

// Several kernels sort the same spheres by size, and must round alike.
#pragma OPENCL FP_CONTRACT OFF

#include "point_arrays.cl"

typedef enum { SPHERE_UNSEEN, SPHERE_SMALL, SPHERE_LARGE } SphereSize;

typedef struct {
  float3 position;  // In the scene's space.
  float4 ball;      // The centre in eye space, and the radius.
  int4 box;         // The first and the last pixel that a small sphere may cover.
} Sphere;

// The width of a pixel at a depth in eye space.
float pixel_size_at(const SphereView* view, float z) {
  return view->is_perspective ? -z * view->pixel_size : view->pixel_size;
}

float window_depth(const SphereView* view, float z) {
  return fma(view->is_perspective ? RECIPROCAL(-z) : z, view->depth_factor, view->depth_offset);
}

// How far from its centre a sphere still covers a sample of a pixel.
float reach_of(const SphereView* view, float4 ball) {
  return ball.w + (0.51f - 0.5f / KERNEL_SAMPLES) * pixel_size_at(view, ball.z);
}

SphereSize outline_sphere(const SphereView* view, const PointArrays* arrays, uint i, Sphere* sphere) {
  sphere->position = point_position(arrays, i);
  const float3 centre =
      transform(view->to_eye[0], view->to_eye[1], view->to_eye[2], view->to_eye[3], sphere->position).xyz;
  const float pixel = pixel_size_at(view, centre.z);
  const float radius =
      point_factor(arrays, i) * (view->radius > 0.0f ? view->radius : view->default_radius * pixel);
  if (!(radius > 0.0f && pixel > 0.0f && isfinite(centre.x + centre.y + centre.z + radius)))
    return SPHERE_UNSEEN;
  sphere->ball = (float4)(centre, fmax(radius, 0.7f * pixel));

  const float reach = reach_of(view, sphere->ball);
  float2 middle = centre.xy;
  float2 spread = (float2)(reach);
  if (view->is_perspective) {
    // These are the slopes of the tangents from the eye.
    if (-centre.z <= 1.01f * reach) return SPHERE_LARGE;
    const float across = centre.z * centre.z - reach * reach;
    middle *= -centre.z * RECIPROCAL(across);
    spread *= sqrt(centre.xy * centre.xy + across) * RECIPROCAL(across);
  }
  const float2 axis = (float2)(view->axis[0], view->axis[1]);
  const float2 low = (middle - spread) * RECIPROCAL(view->pixel_size) + axis;
  const float2 high = (middle + spread) * RECIPROCAL(view->pixel_size) + axis;
  if (high.x < -1.0f || high.y < -1.0f || low.x > view->size.x + 1 || low.y > view->size.y + 1)
    return SPHERE_UNSEEN;
  if (!(fmax(high.x - low.x, high.y - low.y) <= WIDEST_KERNEL_SPHERE)) return SPHERE_LARGE;

  sphere->box = (int4)(max(convert_int2(ceil(low - 0.5f)), (int2)(0)),
                       min(convert_int2(floor(high - 0.5f)), view->size - 1));
  const float depth = window_depth(view, centre.z);
  const bool has_pixels = sphere->box.x <= sphere->box.z && sphere->box.y <= sphere->box.w;
  return has_pixels && depth > 0.0f && depth < 1.0f ? SPHERE_SMALL : SPHERE_UNSEEN;
}

#endif
