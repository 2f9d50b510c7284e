// The wave function of hydrogen's electron in the state n = 6, l = 4, m = 2, scaled to about -1 to 1.
kernel void orbital(global float* values, int side) {
  const int3 voxel = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  const float3 at = ((convert_float3(voxel) + 0.5f) / side - 0.5f) * 170.0f;  // In Bohr radii.
  const float r = length(at);
  const float rho = r / 3.0f;
  const float3 towards = at / fmax(r, 1e-6f);
  const float radial = pown(rho, 4) * (10.0f - rho) * exp(-rho / 2.0f);
  const float angular =
      (7.0f * towards.z * towards.z - 1.0f) * (towards.x * towards.x - towards.y * towards.y);
  values[((size_t)voxel.z * side + voxel.y) * side + voxel.x] = radial * angular / 350.0f;
}
