// The magnetic field, in mT, of two coils of 50 mm radius around the z axis. Each carries 100 ampere-turns,
// times its entry of `currents`. The grid is a cube of 200 mm around the origin.
kernel void biot_savart(global float4* field, float gap, float2 currents) {
  const int side = get_global_size(0);
  const int3 voxel = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  const float3 at = (convert_float3(voxel) + 0.5f) * 200.0f / side - 100.0f;
  const int pieces = 64;
  const float radius = 50.0f;
  const float thickness = 5.0f;
  float3 sum = 0.0f;
  for (int i = 0; i < 2 * pieces; ++i) {
    const float3 outward =
        (float3)(native_cos(2.0f * M_PI_F * i / pieces), native_sin(2.0f * M_PI_F * i / pieces), 0.0f);
    const float3 away = at - radius * outward - (float3)(0.0f, 0.0f, i < pieces ? -0.5f * gap : 0.5f * gap);
    const float inverse = rsqrt(dot(away, away) + thickness * thickness);
    sum += (i < pieces ? currents.x : currents.y) * cross((float3)(-outward.y, outward.x, 0.0f), away) *
           inverse * inverse * inverse;
  }
  // With lengths in mm, the permeability over 4 pi is 0.1 mT mm / A.
  field[(voxel.z * side + voxel.y) * side + voxel.x] =
      (float4)(sum * 0.1f * 100.0f * 2.0f * M_PI_F * radius / pieces, 0.0f);
}
