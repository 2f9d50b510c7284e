// Finds the element that a ray meets first. Each kernel runs twice: pass 0 lowers nearest[0] to the least
// distance along the ray, and pass 1 lowers nearest[1] to the least index at that distance.

#include "elements.cl"

void offer(float t, uint index, PickRay ray, int pass, global uint* nearest) {
  if (!isfinite(t) || (ray.pixel.y > 0.0f && t <= 0.0f)) return;
  if (pass == 0) atomic_min(nearest, ordered_bits(t));
  if (pass == 1 && ordered_bits(t) == nearest[0]) atomic_min(nearest + 1, index);
}

// A point has the radius that the Points view gives it, but is never too small to hit with a mouse.
kernel void pick_point(global const uchar* positions, ElementLayout layout, Placement placement,
                       global const uchar* radii, ElementLayout radius_layout, float radius, uint length,
                       global const uint* count, PickRay ray, int pass, global uint* nearest) {
  const uint i = get_global_id(0);
  if (i >= counted_length(count, 0, length)) return;
  const float factor = radii ? load_value(radii, radius_layout, i) : 1.0f;
  const float3 offset = load_position(positions, layout, i, &placement) - ray.origin.xyz;
  const float along = dot(offset, ray.direction.xyz);
  const float3 miss = offset - along * ray.direction.xyz;
  const float reach = fmax(radius * factor, 3.0f * (ray.pixel.x + along * ray.pixel.y));
  const float inside = reach * reach - dot(miss, miss);
  if (factor > 0.0f && inside >= 0.0f) offer(along - sqrt(inside), i, ray, pass, nearest);
}

// `length` and `count` are of corners, three to a triangle.
kernel void pick_triangle(global const uchar* positions, ElementLayout layout, Placement placement,
                          uint vertices, global const uint* indices, uint length, global const uint* count,
                          PickRay ray, int pass, global uint* nearest) {
  const uint i = get_global_id(0);
  if (i >= counted_length(count, 0, length) / 3) return;
  const uint3 corners = indices ? vload3(i, indices) : 3 * i + (uint3)(0, 1, 2);
  if (any(corners >= vertices)) return;

  // Solve origin + t * direction = a + u * ab + v * ac by Cramer's rule.
  const float3 a = load_position(positions, layout, corners.x, &placement);
  const float3 ab = load_position(positions, layout, corners.y, &placement) - a;
  const float3 ac = load_position(positions, layout, corners.z, &placement) - a;
  const float3 normal = cross(ab, ac);
  const float3 from_a = ray.origin.xyz - a;
  const float3 sweep = cross(from_a, ray.direction.xyz);
  const float3 tuv =
      (float3)(dot(from_a, normal), dot(ac, sweep), -dot(ab, sweep)) / -dot(ray.direction.xyz, normal);
  if (tuv.y >= 0.0f && tuv.z >= 0.0f && tuv.y + tuv.z <= 1.0f) offer(tuv.x, i, ray, pass, nearest);
}

// Writes one element's components: as doubles if its format is wide, and otherwise as floats.
kernel void fetch_element(global const uchar* data, ElementLayout layout, uint index, global ulong* out) {
  global const uchar* element = element_address(data, layout, index);
  for (uint c = 0; c < 4; ++c) {
    out[c] = c >= layout.components   ? 0
             : is_wide(layout.format) ? load_wide(element, layout.format, c)
                                      : as_uint(load_scalar(element, layout.format, c));
  }
}
