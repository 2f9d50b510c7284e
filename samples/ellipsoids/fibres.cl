// Diffusion along a ring of fibres, and a straight bundle through it, on a grid of side x side x 3 points.
kernel void measure(global float4* positions, global float4* diffusions, float twist) {
  const float3 at = (float3)(get_global_id(0), get_global_id(2), get_global_id(1)) -
                    0.5f * (float3)(get_global_size(0) - 1, 2, get_global_size(1) - 1);
  const float3 p = at / get_global_size(0);
  const float ring = exp(-150.0f * pown(length(p.xz) - 0.3f, 2));
  const float3 along =
      ring * normalize((float3)(-p.z, twist * p.x, p.x)) + (float3)(0, exp(-60.0f * dot(p.xz, p.xz)), 1e-3f);
  const size_t i =
      (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  positions[i] = (float4)(at, 1);
  diffusions[i] =
      (float4)(normalize(along), fmin(length(along), 1.0f));  // The direction, and the anisotropy.
}
