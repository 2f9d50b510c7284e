// The steps that join the casts of several views, and GL's fragments, into one picture. Each has a work item
// for each ray from `rays.xy` up to `rays.zw`.

#include "fragments.cl"

bool find_ray(int4 rays, int2* ray) {
  *ray = rays.xy + (int2)(get_global_id(0), get_global_id(1));
  return ray->x < rays.z && ray->y < rays.w;
}

// Starts the fragments as a copy of those that GL has drawn, which may be null.
kernel void begin_fragments(CastView view, int4 rays, global const uint2* drawn, global uint2* fragments) {
  int2 ray;
  if (!find_ray(rays, &ray)) return;
  for (size_t slot = 0, at = pixel_index(&view, ray); slot < FRAGMENT_SLOTS;
       ++slot, at += plane_size(&view)) {
    const uint2 fragment = drawn ? drawn[at] : (uint2)(NO_FRAGMENT, 0);
    fragments[at] = fragment;
    if (fragment.x == NO_FRAGMENT) return;
  }
}

// Adds what a slice or a maximum shows as a fragment.
kernel void add_layer(CastView view, int4 rays, global const RayState* states, int mode,
                      global const float4* table, global uint2* fragments, global Passage* passages) {
  int2 ray;
  if (!find_ray(rays, &ray)) return;
  const RayState state = states[ray_index(&view, ray)];
  add_fragment(&view, fragments + pixel_index(&view, ray), passages + ray_index(&view, ray), state.depth,
               shown_light(state, mode, table));
}

// Adds what a slice or a maximum shows to `sums`. A sum is as opaque, and as near, as its most opaque term.
kernel void sum_layer(CastView view, int4 rays, global const RayState* states, int mode,
                      global const float4* table, global RayState* sums) {
  int2 ray;
  if (!find_ray(rays, &ray)) return;
  const uint index = ray_index(&view, ray);
  const float4 added = shown_light(states[index], mode, table);
  const float4 before = light_of(sums[index]);
  const float opacity = fmax(before.w, added.w);
  sums[index] = ray_state((float4)(fmin(before.xyz + added.xyz, opacity), opacity),
                          added.w > before.w ? states[index].depth : sums[index].depth);
}

// Puts one slab's bins, and any fragments among them, behind the light gathered so far.
kernel void gather_slab(CastView view, int4 rays, global const float4* bins, global const uint2* fragments,
                        global Passage* passages, global RayState* joint) {
  int2 ray;
  if (!find_ray(rays, &ray)) return;
  const uint index = ray_index(&view, ray);
  const uint used = passages[index].used_bins;
  if (used == 0) return;
  float4 light = light_of(joint[index]);
  for (int i = 0; i < SLAB_BINS; ++i) {
    if ((used >> i & 1) == 0) continue;
    if (fragments)
      light = take_fragments(&view, fragments + pixel_index(&view, ray), passages + index, light,
                             view.slab.x + (i + 0.5f) * view.slab.z);
    const float4 bin = bins[i * plane_size(&view) + index];
    light += (1.0f - light.w) * bin * (-expm1(-bin.w) / fmax(bin.w, 1e-30f));
  }
  passages[index].used_bins = 0;
  joint[index] = ray_state(light, 0.0f);
}

// Puts the remaining fragments behind the light of the volumes. That is in `gathered`, or if that is null in
// `joint`.
kernel void finish_rays(CastView view, int4 rays, global const RayState* gathered,
                        global const uint2* fragments, global Passage* passages, global RayState* joint) {
  int2 ray;
  if (!find_ray(rays, &ray)) return;
  const uint index = ray_index(&view, ray);
  const float4 light = light_of(gathered ? gathered[index] : joint[index]);
  joint[index] = ray_state(
      take_fragments(&view, fragments + pixel_index(&view, ray), passages + index, light, INFINITY), 0.0f);
}
